"""What the ear tells the player about itself."""

import sys
from dataclasses import dataclass
from typing import Literal

from pentogame.words.tokens import Speaker

Kind = Literal[
    "microphone-lost",
    "microphone-back",
    "digital-silence",
    "late-sound",
    "recogniser-behind",
    "recogniser-failed",
    "recording-failed",
    "file-ended",
]

_PERMISSIONS = {
    "darwin": " Allow access under System Settings, Privacy & Security, Microphone.",
    "win32": " Allow access under Settings, Privacy & security, Microphone.",
}
DIGITAL_SILENCE = (
    "The microphone sends only silence. Check that it is not muted."
    + _PERMISSIONS.get(sys.platform, "")
)


@dataclass(frozen=True, slots=True)
class EarStatus:
    kind: Kind
    message: str
    time: float
    by: Speaker = "speaker"
