"""The choices that a participant's session starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pentogame.game.events import Person
    from pentogame.session.base import Session
    from pentogame.session.host import Host
    from pentogame.session.protocol import Role
    from pentogame.session.rooms.hosting.seat import Seat
    from pentogame.session.rooms.messages import SeatName

HOW_TO_RESUME = "What was recorded is safe. Mend that, and resume this participant."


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
    partner: str | None = None
    """The second person's ID, in a study with partners."""
    partner_microphone: str | None = None
    partner_output: str | None = None
    guests: Mapping["SeatName", "Seat"] = field(default_factory=dict)
    """The seats that are at other computers."""
    hear: bool = False
    """Partners hear each other, and a wizard in another room the participant."""

    @property
    def outputs(self) -> dict["Person", str | None]:
        """Where each of the people at this computer listens."""
        outputs: dict[Person, str | None] = {}
        if "participant" not in self.guests:
            outputs["speaker"] = self.prompt_output
        if self.partner and "partner" not in self.guests:
            outputs["listener"] = self.partner_output or self.prompt_output
        return outputs

    @property
    def roles(self) -> tuple["Role", ...]:
        return ("wizard", "participant", "partner") if self.partner else ("wizard", "participant")

    def open(self, host: "Host") -> "Session":
        from pentogame.session.study.opening import open_study  # too slow for a window's thread

        return open_study(self, host)

    def fault_message(self, error: Exception) -> str:
        return f"The session stopped on a fault of its own: {error!r}. {HOW_TO_RESUME}"
