"""A session's trials, counted by condition and kept, so that each log is read only once."""

from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from pentogame.errors import InputError
from pentogame.records.examples import why_left_out
from pentogame.records.log import LOG_NAME, Log, read_log
from pentogame.storage import read_record
from pentogame.study.participants.quality import finished_trials
from pentogame.words.tokens import spoken

TALLY_FORMAT = 1
TALLY_NAME = ".tally.json"


class Tally(BaseModel):
    format: int = TALLY_FORMAT
    stamp: str = ""
    """The format, and the size and time of the log that it counted."""
    sha256: str | None = None
    conditions: dict[str, dict[str, int]] = {}


def tally_of(folder: Path) -> Tally:
    try:
        stat = (folder / LOG_NAME).stat()
    except OSError as error:
        raise InputError(f"{folder / LOG_NAME}: {error.strerror}") from error
    stamp = f"{TALLY_FORMAT} {stat.st_size} {stat.st_mtime_ns}"
    with suppress(InputError):
        kept = read_record(folder / TALLY_NAME, Tally, TALLY_FORMAT)
        if kept.stamp == stamp:
            return kept
    tally = _counted(read_log(folder), stamp)
    with suppress(OSError):  # on a full or read-only disk it is counted again next time
        (folder / TALLY_NAME).write_text(tally.model_dump_json(), encoding="utf-8")
    return tally


def _counted(log: Log, stamp: str) -> Tally:
    conditions: dict[str, Counter[str]] = defaultdict(Counter)
    for played in finished_trials(log.state):
        if played.trial and not played.trial.practice:
            conditions[played.trial.condition].update(
                trials=1,
                computer=int(not played.seats.player_describes),
                found=int(played.outcome == "found" and played.seats.player_describes),
                flagged=int(bool(log.state.study.reasons(played.number))),
                usable=int(not why_left_out(log, played) and bool(spoken(played.tokens))),
            )
    return Tally(
        stamp=stamp,
        sha256=log.header.study.sha256 if log.header.study else None,
        conditions={name: dict(counts) for name, counts in conditions.items()},
    )
