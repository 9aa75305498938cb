"""Reads all that a replay needs. It is slow for a long session, so no window's thread calls it."""

from dataclasses import dataclass
from pathlib import Path

from pentogame.errors import InputError
from pentogame.scene.figures import Figures, figures_in
from pentogame.session.replay.recording import Recording
from pentogame.session.replay.soundtrack import Soundtrack
from pentogame.session.replay.tracks import Mark, marks_of


@dataclass(frozen=True)
class Opened:
    recording: Recording
    sound: Soundtrack
    marks: list[Mark]
    figures: Figures | None
    problems: list[str]
    """What is missing, though the session replays without it."""


def open_session(folder: Path) -> Opened:
    recording = Recording.read(folder)
    sound = Soundtrack(recording.log)
    figures, problems = None, list(sound.problems)
    try:
        figures = figures_in(folder)
    except InputError as error:
        problems.append(str(error))
    return Opened(recording, sound, marks_of(recording), figures, problems)
