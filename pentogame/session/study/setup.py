"""The choices that a participant's session starts from."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class StudySetup:
    study: Path
    """The study file."""
    participant: str
    """A new ID begins a session, and one whose session is unfinished resumes it."""
    replaces: str | None = None
    microphone: str | None = None
    """By name, as is the output; the system's default if not given."""
    prompt_output: str | None = None
