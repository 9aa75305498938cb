"""Reads how a session began and ended, without reading the whole log."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pydantic import ValidationError

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.events import Consented
from pentogame.records.log import EVENT, LOG_NAME, MAX_LINE_BYTES

# Consent comes before any trial, and the end is the last event.
_HEAD_LINES = 1000
_TAIL_BYTES = 4096


@dataclass(frozen=True)
class LogEnds:
    header: ev.SessionStarted
    consent: Consented | None
    """Of two people's, a refusal comes first."""
    end: ev.SessionEnded | None
    withdrawn: ev.Person | None = None
    """The one of two partners who has been taken out of the log."""


def read_log_ends(folder: Path) -> LogEnds | None:
    """Return the header, consent and end, or None if a crash cut off the log's first line."""
    path = folder / LOG_NAME
    try:
        with path.open("rb") as file:
            lines = filter(bytes.strip, iter(lambda: file.readline(MAX_LINE_BYTES), b""))
            first = next(lines, b"")
            header = next(_valid_events([first]), None)
            if header is None and not first.endswith(b"\n") and len(first) < _TAIL_BYTES:
                return None
            if not isinstance(header, ev.SessionStarted):
                raise InputError(f"{path}: its first line is damaged")
            head = _valid_events(islice(lines, _HEAD_LINES if header.study else 0))
            wishes = (event for event in head if isinstance(event, Consented | ev.Withdrew))
            theirs = list(islice(wishes, len(header.people)))
            file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
            tail = _valid_events(file.read().splitlines())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    end = next((event for event in tail if isinstance(event, ev.SessionEnded)), None)
    consents = (event for event in theirs if isinstance(event, Consented))
    consent = min(consents, key=lambda answer: answer.research, default=None)
    withdrawn = next((event.by for event in theirs if isinstance(event, ev.Withdrew)), None)
    return LogEnds(header, consent, end, withdrawn)


def _valid_events(lines: Iterable[bytes]) -> Iterator[ev.Event]:
    for line in lines:
        with suppress(ValidationError):
            yield EVENT.validate_json(line.decode("utf-8-sig", errors="replace"))
