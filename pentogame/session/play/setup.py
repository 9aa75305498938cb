"""The choices that a game starts from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class GameSetup:
    board: str = "pentomino"
    language: str = "en"
    player: str | None = None
    """A named player's words come back in the next game."""
    rounds: int = 20
    seed: int | None = None
    """Drawn at random if not given, and logged either way."""
    input: Literal["mic", "typed"] | Path = "mic"
    microphone: str | None = None
    """By name; the system's default if not given."""
    engine: str = "auto"
    speech_model: Path | None = None
    """The user's own Vosk model folder."""
    resolver: str = "default"
    model: Path | None = None
    """A trained model's folder, in place of the shipped one."""
    adapt: bool = True
    out: Path | None = None
    record_audio: bool = True
    swap_roles: bool = False
    """The computer describes in every second round."""
