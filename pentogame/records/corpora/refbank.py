"""Refbank: the common tables of many studies of reference games. One folder is one data set."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from pentogame.cells import SPREADSHEET_ERROR, Row, read_table
from pentogame.errors import InputError
from pentogame.game.events import ChatChoice, ChatCondition, ChatMessage, ChatPlayer, ChatTrial
from pentogame.records.chat import TIMED_OUT, description_of, seconds_into_trial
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

COLUMNS = {
    "conditions": "dataset_id full_cite short_cite group_size structure language condition_id",
    "trials": "room_num option_set target stage_num trial_num rep_num exclude exclusion_reason "
    "condition_id describer matchers trial_id game_id",
    "messages": "text player_id role message_number message_irrelevant time_stamp trial_id",
    "choices": "choice_id player_id time_stamp trial_id",
    "players": "age gender player_id",
}
"""Each table's columns in Refbank's order, separated by spaces."""

_OPTIONAL = {
    "conditions": ("short_cite", "structure"),
    "trials": ("room_num", "stage_num", "rep_num", "matchers"),
    "messages": ("player_id",),
    "choices": ("player_id",),
    "players": ("age", "gender"),
}
_MISSING = ("", "NA")
# A German spreadsheet saves TRUE as WAHR.
_TRUE = ("TRUE", "WAHR", "1")
_FALSE = ("FALSE", "FALSCH", "0")
LANGUAGE_CODES = {"english": "en", "german": "de"}
# The twelve classic figures have Hawkins's letters, and other tangrams have KiloGram's names.
_TANGRAM = re.compile(r"[A-L]|page\d*-\d+")
_LARGEST_STAMP = 1e20


def sessions(source: Path) -> list[SessionReader]:
    """One session for each describer in each game."""
    described: dict[str, list[ChatTrial]] = defaultdict(list)
    for trial in _with_partners_words(_trials(_data_set(source))):
        described[f"{_speaker(trial)} {trial.game}"].append(trial)
    return [partial(_session, described[key]) for key in sorted(described, key=natural_order)]


def speakers_in_pairs(source: Path) -> set[str]:
    """The speakers of a data set's two-player games."""
    trials = _trials(_data_set(source))
    return {_speaker(trial) for trial in trials if trial.condition.group_size == 2}


def _speaker(trial: ChatTrial) -> str:
    """Every data set numbers its players from 1, so the name includes the data set's."""
    return f"{trial.condition.data_set}-player{trial.describer or 'NA'}"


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
    optional = _OPTIONAL[name]
    required = [column for column in COLUMNS[name].split() if column not in optional]
    return read_table(path, required, may_be_spoilt=("text",), optional=optional)


def _text(row: Row, column: str) -> str | None:
    return None if row.get(column) in _MISSING else row[column]


def _integer(row: Row, column: str) -> int | None:
    return None if row.get(column) in _MISSING else row.integer(column)


def _flag(row: Row, column: str) -> bool | None:
    return None if row[column] in _MISSING else row.choice(column, _TRUE + _FALSE) in _TRUE


def _time(row: Row) -> float | None:
    if row["time_stamp"] in _MISSING:
        return None
    return row.number("time_stamp", low=-_LARGEST_STAMP, high=_LARGEST_STAMP)


def _id(row: Row, column: str) -> str | None:
    """An id, without the decimals that some programs give to every number."""
    text = _text(row, column)
    return text and re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def _list(cell: str) -> tuple[str, ...]:
    entries = (entry.strip() for entry in cell.split(";"))
    return tuple(entry for entry in entries if entry not in _MISSING)


def _by_id(rows: list[Row], column: str) -> dict[str, Row]:
    found: dict[str, Row] = {}
    for row in rows:
        id = _id(row, column)
        if id is None:
            raise row.error(column, "an id")
        first = found.setdefault(id, row)
        if first is not row:
            raise InputError(f"{row.where}: {column} {row[column]!r} is also at {first.where}")
    return found


def _by_trial(rows: list[Row], trials: dict[str, Row]) -> dict[str, list[Row]]:
    grouped: dict[str, list[Row]] = {id: [] for id in trials}
    for row in rows:
        id = _id(row, "trial_id")
        if id is None or id not in trials:
            raise row.error("trial_id", "one in trials.csv")
        grouped[id].append(row)
    return grouped


def _trials(folder: Path) -> list[ChatTrial]:
    condition_rows = _by_id(_table(folder, "conditions"), "condition_id")
    conditions = {id: _condition(id, row) for id, row in condition_rows.items()}
    players = _players(folder)
    rows = _by_id(_table(folder, "trials"), "trial_id")
    messages = _by_trial(_table(folder, "messages"), rows)
    choices = _by_trial(_table(folder, "choices"), rows)
    trials = []
    for id, row in rows.items():
        condition = conditions.get(_id(row, "condition_id") or "")
        if condition is None:
            raise row.error("condition_id", "one in conditions.csv")
        options = _list(row["option_set"])
        figures = set(map(_figure, options))
        if not 1 <= len(figures) <= MAX_PIECES:
            raise row.error("option_set", f"a list of 1 to {MAX_PIECES} figures")
        describer = _id(row, "describer")
        matchers = _list(_id(row, "matchers") or "")
        trial = ChatTrial(
            id=id,
            condition=condition,
            game=_id(row, "game_id") or "NA",
            room=_integer(row, "room_num"),
            stage=_integer(row, "stage_num"),
            number=row.integer("trial_num"),
            repetition=_integer(row, "rep_num"),
            options=options,
            target=_text(row, "target"),
            describer=describer,
            matchers=matchers,
            players=tuple(players[each] for each in (describer, *matchers) if each in players),
            excluded=_flag(row, "exclude"),
            exclusion_reason=_text(row, "exclusion_reason"),
            messages=tuple(sorted(map(_message, messages[id]), key=lambda each: each.number)),
            choices=tuple(_choice(choice, figures) for choice in choices[id]),
        )
        trials.append(trial)
    return trials


def _condition(id: str, row: Row) -> ChatCondition:
    return ChatCondition(
        data_set=row.name("dataset_id"),
        id=id,
        citation=row.name("full_cite"),
        short_citation=_text(row, "short_cite"),
        group_size=_integer(row, "group_size"),
        structure=_text(row, "structure"),
        language=row.name("language"),
    )


def _players(folder: Path) -> dict[str | None, ChatPlayer]:
    """The players whose age or gender is given. A data set can do without their table."""
    if not any(path.name.lower() == "players.csv" for path in folder.iterdir()):
        return {}
    players = (
        ChatPlayer(id=id, age=_text(row, "age"), gender=_text(row, "gender"))
        for id, row in _by_id(_table(folder, "players"), "player_id").items()
    )
    return {player.id: player for player in players if player.age or player.gender}


def _message(row: Row) -> ChatMessage:
    is_describer = row.choice("role", ("describer", "matcher")) == "describer"
    return ChatMessage(
        player=_id(row, "player_id"),
        role="describer" if is_describer else "matcher",
        text=_text(row, "text") or "",
        number=row.integer("message_number"),
        irrelevant=_flag(row, "message_irrelevant"),
        time=_time(row),
    )


def _choice(row: Row, figures: set[str]) -> ChatChoice:
    option = _text(row, "choice_id")
    if option and _figure(option) not in figures:
        if option.lower() != TIMED_OUT:
            raise row.error("choice_id", f"one of its trial's options, or {TIMED_OUT}")
        option = TIMED_OUT
    return ChatChoice(player=_id(row, "player_id"), option=option, time=_time(row))


def _with_partners_words(trials: list[ChatTrial]) -> Iterator[ChatTrial]:
    """Yield the trials in order, each with what one of its matchers last called its target."""
    earlier: dict[object, list[ChatTrial]] = defaultdict(list)
    for trial in sorted(trials, key=lambda trial: trial.number):
        same_target = earlier[trial.condition.data_set, trial.game, trial.target]
        partners = (each for each in reversed(same_target) if each.describer in trial.matchers)
        said = next(filter(None, map(description_of, partners)), None)
        same_target.append(trial)
        yield trial.model_copy(update={"partner_said": said})


def _session(trials: list[ChatTrial]) -> CorpusSession:
    first = trials[0]
    condition = first.condition
    language = "-".join(split_words(condition.language))
    session = CorpusSession(
        f"player{first.describer or 'NA'}-game{first.game}",
        _speaker(first),
        data_set=condition.data_set,
        language=LANGUAGE_CODES.get(language, language),
        credit=f"{condition.citation} From Refbank, {TERMS}",
        note=_exclusion_note(trials),
    )
    for trial in trials:
        session.add_chat(trial, partial(_round, trial))
    return session


def _exclusion_note(trials: list[ChatTrial]) -> str | None:
    """A study excludes trials for its own analysis, but their descriptions are sound."""
    reasons = {trial.exclusion_reason or "no reason given" for trial in trials if trial.excluded}
    if not reasons:
        return None
    return f"Trials that the study excluded are kept ({'; '.join(sorted(reasons))})."


def _round(trial: ChatTrial, start: float) -> CorpusRound:
    if trial.describer is None:
        raise UnusableRoundError("no describer is noted")
    if trial.target is None:
        raise UnusableRoundError("no target is noted")
    options = frozenset(map(_figure, trial.options))
    target = _figure(trial.target)
    if target not in options:
        raise UnusableRoundError("the target is not among the options")
    said = _description(trial.messages, start)
    picks = []
    for choice in trial.choices:
        if choice.option and _figure(choice.option) in options:
            seconds = seconds_into_trial(choice)
            picked_at = said[-1].t if seconds is None else start + seconds
            picked_at = max(picked_at, said[0].t)  # some data sets count from the first message
            picks.append(CorpusPick(_figure(choice.option), picked_at))
    right = sum(pick.piece == target for pick in picks)
    return CorpusRound(
        str(trial.number),
        _scene(options),
        target,
        said,
        start=start,
        end=max([said[-1].t, *(pick.t for pick in picks)]),
        picks=tuple(sorted(picks, key=lambda pick: pick.t)),
        found=2 * right > len(trial.choices),
    )


def _description(messages: tuple[ChatMessage, ...], start: float) -> list[CorpusToken]:
    """The describer's words. A message with no time of its own takes that of the one before."""
    written = [message for message in messages if message.role == "describer" and message.text]
    if not written:
        raise UnusableRoundError("the describer wrote nothing")
    relevant = [message for message in written if not message.irrelevant]
    if not relevant:
        raise UnusableRoundError("the describer's messages are all marked irrelevant")
    said = []
    t = start
    for message in relevant:
        if SPREADSHEET_ERROR.fullmatch(message.text):
            raise UnusableRoundError("a spreadsheet took a message for a formula")
        t = max(t, start + (seconds_into_trial(message) or 0.0))
        said += [CorpusToken(Token(word), t) for word in split_words(message.text)]
    if not any(letter.isalpha() for word in said for letter in word.token.text):
        raise UnusableRoundError("the describer's text has no letters")
    if len(said) > MAX_ROUND_TOKENS:
        raise UnusableRoundError(f"the describer wrote more than {MAX_ROUND_TOKENS} words")
    return said


def _figure(option: str) -> str:
    """KiloGram calls the classic figures `page-A` to `page-L`."""
    return re.sub(r"^page-([A-L])$", r"\1", option.strip())


@lru_cache(maxsize=256)
def _scene(options: frozenset[str]) -> Scene:
    are_tangrams = all(map(_TANGRAM.fullmatch, options))
    return figure_scene(options, "tangram" if are_tangrams else "refbank")
