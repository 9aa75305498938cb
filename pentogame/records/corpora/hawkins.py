"""Hawkins, Frank and Goodman's English chats about the twelve classic tangram figures."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from pentogame.cells import Row, read_table
from pentogame.errors import InputError
from pentogame.game.events import ChatChoice, ChatCondition, ChatMessage, ChatTrial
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
_SILENT = "the director wrote nothing"
_ROLES = ("director", "matcher")
_CONDITION = ChatCondition(
    data_set="hawkins2020_sequential",
    id="1",
    citation="Hawkins, R. D., Frank, M. C., & Goodman, N. D. (2020). Characterizing the dynamics "
    "of learning in repeated reference games. Cognitive Science, 44(6).",
    short_citation="Hawkins et al. (2020)",
    group_size=2,
    structure="thick",
    language="English",
)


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
    clicked_ms = None
    for number in range(min(1, *trials), max(trials) + 1):
        own = trials[number]
        if own:
            trial = _chat_trial(name, number, own, clicked_ms)
            session.add_chat(trial, partial(_round, str(number), own, zero_ms=zero_ms))
        else:
            session.skipped.append((str(number), _SILENT))
        clicked_ms = _click_ms(own[-1]) if own else None
    return session


def _chat_trial(game: str, number: int, rows: list[Row], start_ms: int | None) -> ChatTrial:
    """A trial starts at the click before it, so a game's first trial has no times."""

    def seconds(moment_ms: int | None) -> float | None:
        return None if start_ms is None or moment_ms is None else (moment_ms - start_ms) / 1000

    messages = [
        ChatMessage(
            player=f"{game}-{row.choice('role', _ROLES)}",
            role="describer" if row.choice("role", _ROLES) == "director" else "matcher",
            text=row["contents"],
            number=position,
            time=seconds(_epoch_ms(row)),
        )
        for position, row in enumerate(rows, 1)
    ]
    last = rows[-1]
    matcher = f"{game}-matcher"
    choices = []
    if clicked := _letter(last, "clickedObj"):
        choices.append(ChatChoice(player=matcher, option=clicked, time=seconds(_click_ms(last))))
    return ChatTrial(
        id=f"{game}-{number}",
        condition=_CONDITION,
        game=game,
        number=number,
        repetition=(number - 1) // len(CLASSIC) + 1,
        options=CLASSIC,
        target=_letter(last, "intendedObj"),
        describer=f"{game}-director",
        matchers=(matcher,),
        messages=tuple(messages),
        choices=tuple(choices),
    )


def _letter(row: Row, column: str) -> str | None:
    return None if row[column] in _MISSING else row.choice(column, CLASSIC)


def _click_ms(row: Row) -> int | None:
    return None if row["time"] in _MISSING else _epoch_ms(row, "time")


def _epoch_ms(row: Row, column: str = "msgTime") -> int:
    moment = row.integer(column)
    if moment < 10**11:
        raise row.error(column, "a time in milliseconds since 1970")
    return moment


def _round(label: str, rows: list[Row], start: float, zero_ms: int) -> CorpusRound:
    """Read one trial. `zero_ms` is the time of the game's first message."""
    messages = [row for row in rows if row.choice("role", _ROLES) == "director"]
    if not messages:
        raise UnusableRoundError(_SILENT)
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
        clicked_ms = _click_ms(last)
        clicked = said[-1].t if clicked_ms is None else (clicked_ms - zero_ms) / 1000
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
