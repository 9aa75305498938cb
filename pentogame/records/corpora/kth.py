"""The KTH Tangrams corpus: English dialogues about 20 coloured shapes, taking turns to describe."""

import math
import re
from collections import defaultdict
from functools import partial
from pathlib import Path

from pentogame.cells import Row, read_table
from pentogame.errors import InputError
from pentogame.records.corpora.rounds import (
    CorpusPick,
    CorpusRound,
    CorpusSession,
    CorpusToken,
    Role,
    SessionReader,
    UnusableRoundError,
    in_reading_order,
    with_pauses,
)
from pentogame.records.files import find_files
from pentogame.records.markup import spoken_words
from pentogame.scene.pieces import Piece, Scene
from pentogame.words.tokens import spread_over

_CHANNELS = ("RED", "GREEN", "BLUE")
_EVENT_COLUMNS = (
    *("ROUND", "TIME", "NAME", "ENTITY", "REFERENT", "SELECTED"),
    *("SHAPE", "SIZE", *_CHANNELS, "POSITION_X", "POSITION_Y"),
)
_UTTERANCE_COLUMNS = ("ROUND", "DIALOGUE_ROLE", "START_TIME", "END_TIME", "TOKENS")
_ROLES: dict[str, Role] = {"INSTRUCTOR": "speaker", "MANIPULATOR": "listener"}

# Noises are written in capitals, as in BREATH. Shorter runs, such as I, W and TV, are words.
_NOISE = re.compile(r"\b[A-Z_]{4,}\b\S*")


def sessions(source: Path) -> list[SessionReader]:
    folders: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in find_files(source, "events.tsv", "utts.tsv"):
        folders[path.parent][path.name.lower()] = path
    for folder, files in folders.items():
        for name in {"events.tsv", "utts.tsv"} - set(files):
            raise InputError(f"{folder / name}: missing, but a session needs both its tables")
    return [
        partial(_read_dialogue, files["events.tsv"], files["utts.tsv"])
        for files in folders.values()
    ]


def _read_dialogue(events_file: Path, utterances_file: Path) -> CorpusSession:
    name = events_file.absolute().parent.name
    session = CorpusSession(name, name)
    events = _by_round(events_file, _EVENT_COLUMNS)
    utterances = _by_round(utterances_file, _UTTERANCE_COLUMNS)
    for number in sorted({*events, *utterances}):
        try:
            session.rounds.append(_round(str(number), events[number], utterances[number]))
        except UnusableRoundError as reason:
            session.skipped.append((str(number), str(reason)))
    return session


def _by_round(path: Path, columns: tuple[str, ...]) -> dict[int, list[Row]]:
    rounds: dict[int, list[Row]] = defaultdict(list)
    for row in read_table(path, columns):
        rounds[row.integer("ROUND")].append(row)
    return rounds


def _round(label: str, events: list[Row], utterances: list[Row]) -> CorpusRound:
    # Later rows show the target already moved, which would give it away.
    opening = [row for row in events if row.name("NAME").lower() == "nextturn.request"]
    targets = [_entity(row) for row in opening if _is_true(row, "REFERENT")]
    if not targets:
        raise UnusableRoundError("no target is noted")
    try:
        scene = Scene("kth", in_reading_order(map(_piece, opening)))
    except ValueError as error:
        raise InputError(f"{opening[0].where}: round {label}: {error}") from error
    if len(targets) > 1:
        raise InputError(f"{opening[0].where}: round {label} has {len(targets)} referents")
    utterances = sorted(utterances, key=lambda row: row.number("START_TIME"))
    words = [word for row in utterances for word in _words(row)]
    if not words:
        raise UnusableRoundError("no words")
    picks = []
    for row in sorted(events, key=lambda row: row.number("TIME")):
        if row["NAME"].lower() == "selection.request" and _is_true(row, "SELECTED"):
            if _entity(row) not in scene.ids:
                raise row.error("ENTITY", f"a piece of round {label}")
            picks.append(CorpusPick(_entity(row), row.number("TIME")))
    return CorpusRound(
        label,
        scene,
        targets[0],
        with_pauses(words),
        start=opening[0].number("TIME"),
        end=max(row.number("TIME") for row in events),
        picks=tuple(picks),
        found=any(pick.piece == targets[0] for pick in picks),
    )


def _entity(row: Row) -> str:
    return str(row.integer("ENTITY"))


def _is_true(row: Row, column: str) -> bool:
    return row.choice(column, ("true", "false")) == "true"


def _piece(row: Row) -> Piece:
    return Piece(
        _entity(row),
        row.name("SHAPE").lower(),
        "#" + bytes(row.integer(channel, high=255) for channel in _CHANNELS).hex(),
        x=row.number("POSITION_Y", high=1),  # the corpus's X counts rows
        y=row.number("POSITION_X", high=1),
        size=round(math.sqrt(row.number("SIZE", high=1)), 4),  # a share of the board's area
    )


def _words(row: Row) -> list[CorpusToken]:
    start = row.number("START_TIME")
    end = row.number("END_TIME")
    if end < start:
        raise row.error("END_TIME", "at or after START_TIME")
    by = _ROLES[row.choice("DIALOGUE_ROLE", tuple(_ROLES))]
    tokens = spread_over(spoken_words(_NOISE.sub(" ", row["TOKENS"])), start, end)
    return [CorpusToken(token, token.end or end, by) for token in tokens]
