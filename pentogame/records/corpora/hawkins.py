"""Hawkins, Frank and Goodman's English chats about the twelve classic tangram figures."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from pentogame.cells import Row, read_table
from pentogame.errors import InputError
from pentogame.records.corpora.rounds import (
    CLASSIC,
    CLASSIC_SCENE,
    CorpusPick,
    CorpusRound,
    CorpusSession,
    CorpusToken,
    SessionReader,
    UnusableRoundError,
)
from pentogame.records.files import find_files
from pentogame.words.tokens import Token, split_words

_COLUMNS = (
    "gameid",
    "trialNum",
    "role",
    "msgTime",
    "contents",
    "intendedObj",
    "clickedObj",
    "time",
)
_MISSING = ("", "NA")


def sessions(source: Path) -> list[SessionReader]:
    table, *others = [source] if source.is_file() else find_files(source, "tangramsSequential.csv")
    if others:
        raise InputError(f"{source}: it holds both {table} and {others[0]}. Name one of them.")
    games: dict[str, list[Row]] = defaultdict(list)
    for row in read_table(table, _COLUMNS):
        games[row.name("gameid")].append(row)
    return [partial(_read_game, name, games[name]) for name in sorted(games)]


def _read_game(name: str, rows: list[Row]) -> CorpusSession:
    rows = sorted(rows, key=_epoch_ms)
    zero_ms = _epoch_ms(rows[0])
    started = datetime.fromtimestamp(zero_ms / 1000, UTC).isoformat(timespec="milliseconds")
    session = CorpusSession(name, name, started)
    trials: dict[int, list[Row]] = defaultdict(list)
    for row in rows:
        trials[row.integer("trialNum", high=10_000)].append(row)
    for trial in range(min(1, *trials), max(trials) + 1):
        start = session.rounds[-1].end if session.rounds else 0.0
        try:
            session.rounds.append(_round(str(trial), trials[trial], start, zero_ms))
        except UnusableRoundError as reason:
            session.skipped.append((str(trial), str(reason)))
    return session


def _epoch_ms(row: Row, column: str = "msgTime") -> int:
    moment = row.integer(column)
    if moment < 10**11:
        raise row.error(column, "a time in milliseconds since 1970")
    return moment


def _round(label: str, rows: list[Row], start: float, zero_ms: int) -> CorpusRound:
    """Read one trial. `zero_ms` is the time of the game's first message."""
    messages = [row for row in rows if row.choice("role", ("director", "matcher")) == "director"]
    if not messages:
        raise UnusableRoundError("the director wrote nothing")
    said = [
        CorpusToken(Token(word), (_epoch_ms(row) - zero_ms) / 1000)
        for row in messages
        for word in split_words(row["contents"])
    ]
    # Some directors gave only the number of a place on their own screen.
    if not any(letter.isalpha() for word in said for letter in word.token.text):
        raise UnusableRoundError("the director's text has no letters")
    last = messages[-1]
    if last["intendedObj"] in _MISSING:
        raise UnusableRoundError("no target is noted")
    target = last.choice("intendedObj", CLASSIC)
    for row in messages:
        if row["intendedObj"].upper() != target:
            raise row.error("intendedObj", f"{target} as in the rest of trial {label}")
    picks: tuple[CorpusPick, ...] = ()
    if last["clickedObj"] not in _MISSING:
        if last["time"] in _MISSING:
            clicked = said[-1].t
        else:
            clicked = (_epoch_ms(last, "time") - zero_ms) / 1000
        picks = (CorpusPick(last.choice("clickedObj", CLASSIC), clicked),)
    return CorpusRound(
        label,
        CLASSIC_SCENE,
        target,
        said,
        start=start,
        end=max([said[-1].t, *(pick.t for pick in picks)]),
        picks=picks,
        found=any(pick.piece == target for pick in picks),
    )
