"""Refbank: the common tables of many studies of reference games. One folder is one data set."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from pentogame.cells import SPREADSHEET_ERROR, Row, read_table
from pentogame.errors import InputError
from pentogame.records.corpora.rounds import (
    CorpusPick,
    CorpusRound,
    CorpusSession,
    CorpusToken,
    SessionReader,
    UnusableRoundError,
    figure_scene,
)
from pentogame.records.files import find_files
from pentogame.records.folders import natural_order
from pentogame.scene.pieces import MAX_PIECES, Scene
from pentogame.words.tokens import MAX_ROUND_TOKENS, Token, split_words

TERMS = "github.com/refbank/refbank-import, no licence stated"

_COLUMNS = {
    "conditions": ("condition_id", "dataset_id", "full_cite", "group_size", "language"),
    "trials": (
        "trial_id",
        "condition_id",
        "game_id",
        "trial_num",
        "describer",
        "option_set",
        "target",
        "exclude",
        "exclusion_reason",
    ),
    "messages": ("trial_id", "role", "text", "message_number", "message_irrelevant", "time_stamp"),
    "choices": ("trial_id", "choice_id", "time_stamp"),
}
_MISSING = ("", "NA")
# A German spreadsheet saves TRUE as WAHR.
_TRUE = ("TRUE", "WAHR", "1")
_FALSE = ("FALSE", "FALSCH", "0")
_TIMED_OUT = "timed_out"
_LANGUAGE_CODES = {"english": "en", "german": "de"}
# The twelve classic figures have Hawkins's letters, and other tangrams have KiloGram's names.
_TANGRAM = re.compile(r"[A-L]|page\d*-\d+")
_LONGEST_TRIAL_SECONDS = 3600


@dataclass(frozen=True)
class _Trial:
    row: Row
    condition: Row
    messages: list[Row] = field(default_factory=list)
    choices: list[Row] = field(default_factory=list)

    @property
    def speaker(self) -> str:
        """Every data set numbers its players from 1, so the name includes the data set's."""
        return f"{self.condition.name('dataset_id')}-player{_id(self.row, 'describer')}"


def sessions(source: Path) -> list[SessionReader]:
    """One session for each describer in each game."""
    folder = _data_set(source)
    trials = _trials(folder)
    for message in _table(folder, "messages"):
        _trial_of(message, trials).messages.append(message)
    for choice in _table(folder, "choices"):
        _trial_of(choice, trials).choices.append(choice)
    described: dict[str, list[_Trial]] = defaultdict(list)
    for trial in trials.values():
        described[f"{trial.speaker} {_id(trial.row, 'game_id')}"].append(trial)
    return [partial(_session, described[key]) for key in sorted(described, key=natural_order)]


def speakers_in_pairs(source: Path) -> set[str]:
    """The speakers of a data set's two-player games."""
    trials = _trials(_data_set(source)).values()
    return {trial.speaker for trial in trials if trial.condition.integer("group_size") == 2}


def _data_set(source: Path) -> Path:
    table, *others = find_files(source, "trials.csv")
    if others:
        raise InputError(
            f"{source}: it holds several data sets. Name one of them, such as {table.parent}."
        )
    return table.parent


def _table(folder: Path, name: str) -> list[Row]:
    path, *others = find_files(folder, f"{name}.csv")
    if others:
        raise InputError(f"{folder}: it holds both {path} and {others[0]}. Remove one of them.")
    return read_table(path, _COLUMNS[name], may_be_spoilt=("text",))


def _id(row: Row, column: str) -> str:
    """An id, without the decimals that some programs give to every number."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", row[column]) or "NA"


def _by_id(rows: list[Row], column: str) -> dict[str, Row]:
    found: dict[str, Row] = {}
    for row in rows:
        if row[column] in _MISSING:
            raise row.error(column, "an id")
        first = found.setdefault(_id(row, column), row)
        if first is not row:
            raise InputError(f"{row.where}: {column} {row[column]!r} is also at {first.where}")
    return found


def _trials(folder: Path) -> dict[str, _Trial]:
    conditions = _by_id(_table(folder, "conditions"), "condition_id")
    trials = {}
    for trial_id, row in _by_id(_table(folder, "trials"), "trial_id").items():
        condition = conditions.get(_id(row, "condition_id"))
        if condition is None:
            raise row.error("condition_id", "one in conditions.csv")
        trials[trial_id] = _Trial(row, condition)
    return trials


def _trial_of(row: Row, trials: dict[str, _Trial]) -> _Trial:
    trial = trials.get(_id(row, "trial_id"))
    if trial is None:
        raise row.error("trial_id", "one in trials.csv")
    return trial


def _session(trials: list[_Trial]) -> CorpusSession:
    trials = sorted(trials, key=lambda trial: trial.row.integer("trial_num"))
    first = trials[0]
    condition = first.condition
    language = "-".join(split_words(condition.name("language")))
    session = CorpusSession(
        f"player{_id(first.row, 'describer')}-game{_id(first.row, 'game_id')}",
        first.speaker,
        data_set=condition["dataset_id"],
        language=_LANGUAGE_CODES.get(language, language),
        credit=f"{condition.name('full_cite')} From Refbank, {TERMS}",
        note=_exclusion_note(trials),
    )
    for trial in trials:
        label = str(trial.row.integer("trial_num"))
        start = session.rounds[-1].end if session.rounds else 0.0
        try:
            session.rounds.append(_round(label, trial, start))
        except UnusableRoundError as reason:
            session.skipped.append((label, str(reason)))
    return session


def _exclusion_note(trials: list[_Trial]) -> str | None:
    """A study excludes trials for its own analysis, but their descriptions are sound."""
    reasons = {
        "no reason given" if row["exclusion_reason"] in _MISSING else row["exclusion_reason"]
        for row in (trial.row for trial in trials)
        if _is_set(row, "exclude")
    }
    if not reasons:
        return None
    return f"Trials that the study excluded are kept ({'; '.join(sorted(reasons))})."


def _round(label: str, trial: _Trial, start: float) -> CorpusRound:
    if trial.row["describer"] in _MISSING:
        raise UnusableRoundError("no describer is noted")
    if trial.row["target"] in _MISSING:
        raise UnusableRoundError("no target is noted")
    options = {_figure(option) for option in trial.row["option_set"].split(";")} - set(_MISSING)
    if not 1 <= len(options) <= MAX_PIECES:
        raise trial.row.error("option_set", f"a list of 1 to {MAX_PIECES} figures")
    target = _figure(trial.row["target"])
    if target not in options:
        raise UnusableRoundError("the target is not among the options")
    said = _description(trial.messages, start)
    picks = []
    for choice in trial.choices:
        figure = _figure(choice["choice_id"])
        if figure in options:
            seconds = _seconds_into_trial(choice)
            picks.append(CorpusPick(figure, said[-1].t if seconds is None else start + seconds))
        elif figure not in _MISSING and figure.lower() != _TIMED_OUT:
            raise choice.error("choice_id", f"one of its trial's options, or {_TIMED_OUT}")
    right = sum(pick.piece == target for pick in picks)
    return CorpusRound(
        label,
        _scene(frozenset(options)),
        target,
        said,
        start=start,
        end=max([said[-1].t, *(pick.t for pick in picks)]),
        picks=tuple(sorted(picks, key=lambda pick: pick.t)),
        found=2 * right > len(trial.choices),
    )


def _description(messages: list[Row], start: float) -> list[CorpusToken]:
    """The describer's words. A message with no time of its own takes that of the one before."""
    own = [row for row in messages if row.choice("role", ("describer", "matcher")) == "describer"]
    written = [row for row in own if row["text"] not in _MISSING]
    if not written:
        raise UnusableRoundError("the describer wrote nothing")
    relevant = [row for row in written if not _is_set(row, "message_irrelevant")]
    if not relevant:
        raise UnusableRoundError("the describer's messages are all marked irrelevant")
    said = []
    t = start
    for row in sorted(relevant, key=lambda row: row.number("message_number")):
        if SPREADSHEET_ERROR.fullmatch(row["text"]):
            raise UnusableRoundError("a spreadsheet took a message for a formula")
        t = max(t, start + (_seconds_into_trial(row) or 0.0))
        said += [CorpusToken(Token(word), t) for word in split_words(row["text"])]
    if not any(letter.isalpha() for word in said for letter in word.token.text):
        raise UnusableRoundError("the describer's text has no letters")
    if len(said) > MAX_ROUND_TOKENS:
        raise UnusableRoundError(f"the describer wrote more than {MAX_ROUND_TOKENS} words")
    return said


def _is_set(row: Row, column: str) -> bool:
    return row[column] not in _MISSING and row.choice(column, _TRUE + _FALSE) in _TRUE


def _seconds_into_trial(row: Row) -> float | None:
    """The time stamp, or None if it is missing or something else, such as a date."""
    if row["time_stamp"] in _MISSING:
        return None
    seconds = row.number("time_stamp", low=-math.inf, high=math.inf)
    return seconds if 0 <= seconds <= _LONGEST_TRIAL_SECONDS else None


def _figure(option: str) -> str:
    """KiloGram calls the classic figures `page-A` to `page-L`."""
    return re.sub(r"^page-([A-L])$", r"\1", option.strip())


@lru_cache(maxsize=256)
def _scene(options: frozenset[str]) -> Scene:
    are_tangrams = all(map(_TANGRAM.fullmatch, options))
    return figure_scene(options, "tangram" if are_tangrams else "refbank")
