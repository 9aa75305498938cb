"""Sessions as Refbank's five tables. An imported chat trial is written as it came."""

import csv
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pentogame.cells import harmless
from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.records.chat import TIMED_OUT, Numbering, chat_trials, renumbered
from pentogame.records.corpora.refbank import COLUMNS, LANGUAGE_CODES
from pentogame.records.examples import speaker_of
from pentogame.records.export.actions import LoggedAction, actions_of
from pentogame.records.export.measures import Measures, measures_of, since_start
from pentogame.records.export.selection import ExportedSession
from pentogame.records.export.speech import SILENCE_SECONDS, is_word
from pentogame.records.folders import natural_order
from pentogame.records.log import Log
from pentogame.scene.boards import PALETTE
from pentogame.scene.pieces import Scene
from pentogame.words.tokens import Speaker

MESSAGE_GAP_SECONDS = 1.0
"""Speech becomes a new message after so long a silence."""

_LANGUAGES = {code: name.title() for name, code in LANGUAGE_CODES.items()}
_COLOUR_NAMES = {colour: name for name, colour in PALETTE.items()}
_QUESTION = "This one?"
_VOICING_SECONDS = 0.2

_Row = dict[str, object]


@dataclass
class _Line:
    """A message in the making."""

    time: float
    text: str
    by: Speaker | None = None
    """None for the wizard or the game."""
    is_aside: bool = False
    end: float = 0.0


class RefbankTables:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._trials: list[ev.ChatTrial] = []
        self._from_refbank: set[str] = set()
        """The data sets that came as such tables."""

    def add(self, session: ExportedSession) -> None:
        log = session.log
        imported = chat_trials(log)
        if log.header.corpus == "refbank":
            self._from_refbank.update(trial.condition.data_set for trial in imported)
        self._trials += imported or _played_trials(session)

    def finish(self) -> None:
        if not self._trials:
            raise InputError("nothing is exported: these sessions have no finished main trial")
        data_sets = {trial.condition.data_set for trial in self._trials}
        # Every data set numbers its rows from 1, so only a single one can keep its ids.
        keeps_ids = len(data_sets) == 1 and data_sets == self._from_refbank
        numbering = Numbering()
        tables: dict[str, dict[object, list[object]]] = {table: {} for table in COLUMNS}
        for trial in sorted(self._trials, key=_order):
            # Refbank's own cells stay as they were, even those that look like a formula.
            is_verbatim = trial.condition.data_set in self._from_refbank
            for table, row in _rows(trial if keeps_ids else renumbered(trial, numbering)):
                cells = [_cell(row[column]) for column in COLUMNS[table].split()]
                key = row.get("key", len(tables[table]))
                tables[table].setdefault(key, cells if is_verbatim else [*map(harmless, cells)])
        for table, rows in tables.items():
            path = self._folder / f"{table}.csv"
            with path.open("x", encoding="utf-8", errors="replace", newline="") as file:
                csv.writer(file).writerows([COLUMNS[table].split(), *rows.values()])


def _rows(trial: ev.ChatTrial) -> Iterator[tuple[str, _Row]]:
    """Yield each row with its table's name. Rows that other trials share have a `key`."""
    condition = trial.condition
    row: _Row = {
        "key": condition.id,
        "dataset_id": condition.data_set,
        "full_cite": condition.citation,
        "short_cite": condition.short_citation,
        "group_size": condition.group_size,
        "structure": condition.structure,
        "language": condition.language,
        "condition_id": condition.id,
    }
    yield "conditions", row
    known = {player.id: player for player in trial.players}
    acting = [each.player for each in trial.messages] + [each.player for each in trial.choices]
    for id in dict.fromkeys(filter(None, (trial.describer, *trial.matchers, *acting))):
        player = known.get(id) or ev.ChatPlayer(id=id)
        yield "players", {"key": id, "age": player.age, "gender": player.gender, "player_id": id}
    row = {
        "room_num": 1 if trial.room is None else trial.room,
        "option_set": ";".join(trial.options),
        "target": trial.target,
        "stage_num": 1 if trial.stage is None else trial.stage,
        "trial_num": trial.number,
        "rep_num": trial.repetition,
        "exclude": trial.excluded,
        "exclusion_reason": trial.exclusion_reason,
        "condition_id": condition.id,
        "describer": trial.describer,
        "matchers": ";".join(trial.matchers),
        "trial_id": trial.id,
        "game_id": trial.game,
    }
    yield "trials", row
    for message in trial.messages:
        row = {
            "text": message.text,
            "player_id": message.player,
            "role": message.role,
            "message_number": message.number,
            "message_irrelevant": message.irrelevant,
            "time_stamp": message.time,
            "trial_id": trial.id,
        }
        yield "messages", row
    for choice in trial.choices:
        row = {
            "choice_id": choice.option,
            "player_id": choice.player,
            "time_stamp": choice.time,
            "trial_id": trial.id,
        }
        yield "choices", row


def _order(trial: ev.ChatTrial) -> tuple[str, list[str], int, int]:
    return trial.condition.data_set, natural_order(trial.game), trial.number, trial.room or 0


def _cell(value: object) -> object:
    if value is None or value == "":
        return "NA"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return f"{value:.15g}" if isinstance(value, float) else value


def _played_trials(session: ExportedSession) -> Iterator[ev.ChatTrial]:
    """Yield a trial for each finished round, practice apart. A session is one game."""
    log = session.log
    actions = [action for action in actions_of(log) if not action.undone]
    responses = _responses(log, actions)
    first_picks = {each.round: each for each in reversed(actions) if each.action == "pick"}
    finished = (each for each in measures_of(log) if each.is_main_trial)
    for number, measures in enumerate(finished, 1):
        played = measures.played
        names = _option_names(played.scene)
        describer, matcher = _players(session, played)
        reasons = [*log.state.study.reasons(played.number)]
        if played.scripted_pick:
            reasons.append("scripted wrong pick")
        if log.state.study.withdrawn:
            reasons.append("a partner withdrew")
        lines = sorted([*_lines(played), *responses[played.number]], key=lambda line: line.time)
        messages = [
            ev.ChatMessage(
                player=describer if line.by == played.seats.describing else matcher,
                role="describer" if line.by == played.seats.describing else "matcher",
                text=line.text,
                number=position,
                irrelevant=line.is_aside,
                time=_stamp(played, line.time),
            )
            for position, line in enumerate(lines, 1)
        ]
        choices = [
            ev.ChatChoice(player=matcher, option=names.get(piece, piece), time=_stamp(played, time))
            for piece, time in _first_choice(played, first_picks.get(played.number))
        ]
        yield ev.ChatTrial(
            id=f"{session.name} {number}",
            condition=_condition(log.header, measures),
            game=session.name,
            number=number,
            repetition=measures.repetition,
            options=tuple(sorted(names.values())),
            target=names[played.target],
            describer=describer,
            matchers=(matcher,),
            excluded=bool(reasons),
            exclusion_reason="; ".join(reasons) or None,
            messages=tuple(messages),
            choices=tuple(choices),
        )


def _condition(header: ev.SessionStarted, measures: Measures) -> ev.ChatCondition:
    """Refbank has no column for a condition's name, so it stands as the structure."""
    data_set = header.study.name if header.study else header.corpus or "pentogame"
    name = measures.condition or header.kind
    return ev.ChatCondition(
        data_set=data_set,
        id=f"{name} {header.language}",
        citation=header.credit or f"{data_set}, recorded with pentogame",
        short_citation=data_set,
        group_size=2,
        structure=name,
        language=_LANGUAGES.get(header.language, header.language),
    )


def _players(session: ExportedSession, played: Round) -> tuple[str, str]:
    """Return the describer and the matcher. A wizard or the computer is a player of one game."""
    person = speaker_of(session.log)
    if played.seats.two_people:
        return f"{person} {played.seats.describing}", f"{person} {played.seats.picking}"
    other = f"{session.name} {played.seats.matcher}"
    return (
        (person, other) if played.seats.player_describes else (f"{session.name} resolver", person)
    )


def _option_names(scene: Scene) -> dict[str, str]:
    """Name each piece by its shape, with its colour if colours differ, and its id if need be."""
    is_coloured = len({piece.color for piece in scene.pieces}) > 1
    names = {}
    for piece in scene.pieces:
        colour = _COLOUR_NAMES.get(piece.color, piece.color.lstrip("#"))
        name = f"{piece.shape}-{colour}" if is_coloured else piece.shape
        names[piece.id] = name.replace(";", ",").strip()
    counts = Counter(names.values())
    unfit = {name for name in counts if counts[name] > 1 or name in ("", "NA", TIMED_OUT)}
    return {id: f"{name}-{id}" if name in unfit else name for id, name in names.items()}


def _lines(played: Round) -> list[_Line]:
    """Join each person's words into messages. Once the other speaks, any silence ends one."""
    if played.stimulus:
        onset = played.description_onset or played.started
        text = played.stimulus.text or f"[{played.stimulus.sound}]"
        return [_Line(onset, text, played.seats.describing)]
    if played.messages:
        return [_Line(each.at or each.t, each.text, each.by) for each in played.messages]
    turn_starts = {turn.start for turn in played.turns if turn.asked or turn.piece != played.target}
    lines: list[_Line] = []
    latest: dict[Speaker, _Line] = {}
    last_speaker = None
    is_new_turn = True
    for place, step in enumerate(played.steps):
        is_new_turn = is_new_turn or place in turn_starts
        if not is_word(step):
            continue
        token = step.token
        start = step.heard_at if token.start is None else token.start
        is_aside = step.use == "aside"
        gap = MESSAGE_GAP_SECONDS
        if step.by != last_speaker:
            gap = -math.inf if token.start is None else SILENCE_SECONDS
        line = latest.get(step.by)
        if not line or is_new_turn or start - line.end >= gap or line.is_aside != is_aside:
            line = latest[step.by] = _Line(start, token.text, step.by, is_aside)
            lines.append(line)
        else:
            line.text += f" {token.text}"
        line.end = start if token.end is None else token.end
        last_speaker = step.by
        is_new_turn = False
    return lines


def _responses(log: Log, actions: list[LoggedAction]) -> defaultdict[int, list[_Line]]:
    """Return what the wizard or the game said in each round, before its result."""
    lines = defaultdict[int, list[_Line]](list)
    for action in actions:
        if action.action in ("ask", "remark"):
            lines[action.round].append(_Line(action.t, action.text or _QUESTION))
    rounds = {played.number: played for played in log.state.rounds}
    played = None
    for event in log.events:
        if isinstance(event, ev.RoundStarted):
            played = rounds[event.round]
        elif isinstance(event, ev.PromptStarted) and played and played.seats.player_describes:
            own = lines[played.number]
            # A question is also said aloud, and that is no second message.
            is_question = any(
                line.text == event.text or 0 <= event.t - line.time < _VOICING_SECONDS
                for line in own
            )
            if event.t < (played.ended or 0.0) and not is_question:
                own.append(_Line(event.t, event.text))
    return lines


def _first_choice(played: Round, pick: LoggedAction | None) -> list[tuple[str, float]]:
    """Refbank has one choice for each matcher. A round that was given up has none."""
    if pick and pick.piece:
        clicked = played.responses[0].at if played.responses else None
        return [(pick.piece, clicked or pick.t)]
    return [(TIMED_OUT, played.ended or 0.0)] if played.outcome == "timeout" else []


def _stamp(played: Round, time: float) -> float | None:
    return round(max(since_start(played, time), 0.0), 3) if played.seconds else None
