"""What a session holds, and what is wrong with it."""

from dataclasses import dataclass
from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.audio import wav_seconds
from pentogame.records.log import read_log
from pentogame.words.tokens import spoken

HEALTH_FORMAT = 1


@dataclass(frozen=True)
class Health:
    """The result of checking one session. Its fields are the keys of `pentogame check --json`."""

    session: str
    readable: bool
    rounds: int = 0
    """How many rounds were begun."""
    words: int = 0
    """How many words the rounds ended with, not counting pauses or the computer's words."""
    audio_seconds: float = 0.0
    cut_off: bool = False
    """The log has no end: a crash stopped it, or the game is still running."""
    resumable: bool = False
    """True for a study's session with no end, which can go on from where it stopped."""
    speaker: str | None = None
    cause: str | None = None
    """Why the log is not readable."""
    warnings: tuple[str, ...] = ()
    """Recordings that are missing or damaged. The log is of use without them."""
    format: int = HEALTH_FORMAT


def check_session(folder: Path) -> Health:
    try:
        log = read_log(folder)
    except InputError as error:
        return Health(str(folder), readable=False, cause=str(error))
    seconds = 0.0
    warnings = []
    for name in dict.fromkeys(audio.file for audio in log.state.audio):
        if Path(name).is_absolute() or ".." in Path(name).parts or "\0" in name:
            warnings.append(f"{folder}: the recording {name!r} is not in the session's folder")
            continue
        try:
            seconds += wav_seconds(folder / name)
        except InputError as error:
            warnings.append(str(error))
    rounds = log.state.rounds
    return Health(
        str(folder),
        readable=True,
        rounds=len(rounds),
        words=sum(
            len(spoken(step.token.text for step in played.steps if step.by != "computer"))
            for played in rounds
        ),
        audio_seconds=round(seconds, 3),
        cut_off=log.state.end is None,
        resumable=log.state.end is None and log.header.kind == "study",
        speaker=log.header.speaker,
        warnings=tuple(warnings),
    )
