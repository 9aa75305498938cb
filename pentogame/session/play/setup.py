"""The choices that a game starts from."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from pentogame.errors import InputError

if TYPE_CHECKING:
    from pentogame.scene.figures import Figures
    from pentogame.session.base import Session
    from pentogame.session.host import Host
    from pentogame.session.protocol import Role
    from pentogame.speech.system_voice import SystemVoice


@dataclass(frozen=True)
class GameSetup:
    roles: ClassVar[tuple["Role", ...]] = ("player",)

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
    """The user's own folder with a recogniser's model."""
    resolver: str = "default"
    model: Path | None = None
    """A trained model's folder, in place of the shipped one."""
    adapt: bool = True
    out: Path | None = None
    record_audio: bool = True
    swap_roles: bool = False
    """The computer describes in every second round."""
    challenge: bool = False
    """The game grows harder as the player succeeds."""
    speak: bool = True
    """The game says its questions and descriptions aloud, where the system has a voice."""
    figures: "Figures | None" = None
    """The player's own pictures, for the board `figures`. They need no model."""

    def __post_init__(self) -> None:
        if self.challenge and self.swap_roles:
            raise InputError("--challenge has you describe every piece, so leave out --swap-roles")
        if self.challenge and self.model:
            raise InputError(
                "--challenge deals twins that only the shipped models are known to tell apart, "
                "so leave out --model"
            )
        if self.figures and (self.challenge or self.swap_roles or self.resolver != "default"):
            raise InputError(
                "with --figures the default resolver listens in free play, so leave out "
                "--challenge, --swap-roles and --resolver"
            )

    @property
    def voice(self) -> "SystemVoice | None":
        """The one that `speak` turns on. A sound file cannot wait for a voice, so it gets none."""
        from pentogame.speech.system_voice import find_voice

        return None if isinstance(self.input, Path) else find_voice(self.language)

    def open(self, host: "Host") -> "Session":
        from pentogame.session.play.opening import open_game  # too slow for a window's thread

        return open_game(self, host)

    def fault_message(self, error: Exception) -> str:
        return f"The game stopped on a fault of its own: {error!r}"
