"""A session's rows for each table of the codebook, and writing the tables as CSV."""

import csv
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, cast

from pentogame.cells import harmless
from pentogame.game.challenge import Run
from pentogame.game.crosstalk import has_crosstalk
from pentogame.game.events import InputChosen, PromptStarted
from pentogame.game.round import Round
from pentogame.records.examples import speaker_of, why_left_out
from pentogame.records.export.actions import actions_of
from pentogame.records.export.codebook import PAIR_COLUMNS, TABLES, codebook_rows
from pentogame.records.export.listening import listening_rows
from pentogame.records.export.measures import MEASURE_COLUMNS, Measures, measures_of, since_start
from pentogame.records.export.selection import ExportedSession
from pentogame.records.export.sheets import EXPORT_FORMAT
from pentogame.records.export.speech import is_word, words_in
from pentogame.records.export.talk import prompt_rows, question_rows, speech_rows
from pentogame.records.log import Log
from pentogame.words.tokens import PAUSE, is_filler

Row = dict[str, object]

EXCEL_ROWS = 1_048_575
_OWN_CELLS = "own cells"
"""Under this key, a round's row holds the cells of the lab's own columns in its trial list."""


def rows_of(session: ExportedSession) -> Iterator[tuple[str, Row]]:
    """Yield each row with its table's name. The writer adds the column `session`."""
    log = session.log
    yield "sessions", _session(session)
    actions = actions_of(log)
    counts = Counter((action.round, action.action) for action in actions if not action.undone)
    language = log.header.language
    prompts = (event for event in log.events if isinstance(event, PromptStarted))
    searched = all(prompt.headphones is not None for prompt in prompts if prompt.sound)
    run = Run()
    for measures in measures_of(log):
        played = measures.played
        run = run.after(played) if played.stakes else run
        key = {"round": played.number}
        action_counts = {
            "questions": counts[played.number, "ask"],
            "undos": counts[played.number, "undo"],
        }
        row = key | action_counts | _trial(log, played) | _round(log, played)
        row |= _muting(played, searched, log.state.time) | _challenge(played, run)
        row |= _two_people(log, played)
        row |= _measured(measures) | _first_description(measures, language)
        yield "rounds", row | {"transcript": session.transcript(played)}
        yield from (("words", {**key, **row}) for row in _words(log, played))
        yield from (("speech", row) for row in speech_rows(played, language))
        yield from (("beliefs", {**key, **row}) for row in _beliefs(played))
        yield from (("pieces", {**key, **row}) for row in _pieces(played))
        yield from listening_rows(played)
    targets = {played.number: played.target for played in log.state.rounds}
    for action in actions:
        is_target = action.piece == targets[action.round] if action.piece else None
        row = _fields(action, "round action at_console by piece undone text")
        yield "actions", {**row, "time": action.t, "is_target": is_target}
    yield from (("prompts", row) for row in prompt_rows(log))
    yield from (("questions", row) for row in question_rows(log))
    yield from (("questionnaire", row) for row in _answers(log))
    for note in log.state.study.notes:
        yield "notes", {"time": note.t, "note": note.text}
    for recording in session.recordings:
        row = {
            "recording": recording.number,
            "start": recording.start,
            "duration": recording.seconds,
            "person": log.header.id_of(recording.by or "speaker"),
        }
        yield "audio", {**row, "file": session.audio_name(recording)}


def _answers(log: Log) -> Iterator[Row]:
    for person in log.header.people:
        own = log.state.study.of(person)
        closing = {(None, question): answer for question, answer in own.answers.items()}
        for (block, question), answer in (*closing.items(), *own.block_answers.items()):
            id = log.header.id_of(person)
            yield {"question": question, "answer": answer, "block": block, "person": id}


def _fields(record: object, names: str) -> Row:
    """Return the record's attributes of these names, or None for each if there is no record."""
    return {name: record and getattr(record, name) for name in names.split()}


def _session(session: ExportedSession) -> Row:
    header = session.log.header
    state = session.log.state
    recognisers = (
        event.recogniser for event in session.log.events if isinstance(event, InputChosen)
    )
    ended = bool(state.end and state.end.completed)
    return {
        **_fields(header, "kind speaker language started board seed resolver model swap_roles"),
        **_fields(header, "corpus credit program challenge second_speaker"),
        **_fields(header.study, "list replaces trials_sha256"),
        "share_audio": state.study.may_share_audio if state.study.consents else None,
        "withdrawn": " ".join(str(header.id_of(person)) for person in state.study.withdrawn),
        "duration": state.time,
        "completed": state.study.completed or (ended and not state.study.abandoned),
        "rounds": len(state.rounds),
        "recogniser": " | ".join(dict.fromkeys(filter(None, recognisers))),
        "words_from": session.words,
        "word_error_rate": session.errors and session.errors.rate,
        "study": header.study and header.study.name,
        "study_sha256": header.study and header.study.sha256,
        "restarts": state.study.restarts,
        "export_format": EXPORT_FORMAT,
        "speaker_key": speaker_of(session.log),
    }


def _trial(log: Log, played: Round) -> Row:
    trial = played.trial
    reasons = log.state.study.reasons(played.number)
    adapt: bool | None
    if trial:
        adapt = trial.adapt
    elif log.header.corpus:
        adapt = None
    else:
        adapt = log.header.adapt
    return {
        **_fields(trial, "listener highlight delay decoy block_name partner"),
        "list_row": trial and trial.row,
        _OWN_CELLS: trial.item if trial else None,
        **_fields(played, "time_limit converses"),
        "trial": trial and trial.number,
        "practice": bool(trial and trial.practice),
        "resumed": bool(trial and trial.resumed),
        "adapt": adapt,
        "swap_roles": trial.swap_roles if trial else log.header.swap_roles,
        "flagged": bool(reasons),
        "flag_reason": " | ".join(reasons),
    }


def _round(log: Log, played: Round) -> Row:
    target = played.scene.piece(played.target)
    outcome = played.outcome or "interrupted"
    heard = played.dialogue
    return {
        **_fields(played, "label target first_try score hypothesis"),
        "describer": played.seats.describer,
        "speaker": log.header.id_of(played.seats.describing) or log.header.speaker,
        "speaker_key": speaker_of(log),
        "target_shape": target.shape,
        "target_color": target.color,
        "pieces": len(played.scene.pieces),
        "start": played.started,
        "end": played.ended,
        "duration": played.seconds,
        "outcome": outcome,
        "picks": len(played.picks),
        "wrong_picks": len(played.ruled_out),
        "pauses": heard.count(PAUSE) if played.seats.player_describes else None,
        "usable": bool(heard) and outcome != "interrupted" and not why_left_out(log, played),
    }


def _two_people(log: Log, played: Round) -> Row:
    if not played.seats.two_people:
        return dict.fromkeys(PAIR_COLUMNS)
    matcher = played.seats.picking
    words = words_in([step for step in played.steps if step.by == matcher])
    return {
        **_fields(played.pairing, "chat layouts tentative_picks feedback"),
        "matcher": log.header.id_of(matcher),
        "matcher_text": " ".join(words),
        "crosstalk": None if played.is_chat or log.state.study.withdrawn else has_crosstalk(played),
    }


def _challenge(played: Round, run: Run) -> Row:
    return {
        **_fields(played.stakes, "level"),
        **_fields(run if played.stakes else None, "points streak lives"),
    }


def _measured(measures: Measures) -> Row:
    return {
        **_fields(measures, " ".join(("condition", "block", *MEASURE_COLUMNS))),
        "words": len(measures.words),
        "text": " ".join(measures.words),
    }


def _first_description(measures: Measures, language: str) -> Row:
    first = measures.first
    steps = first.steps if first else ()
    places = [place for place, step in enumerate(steps) if is_word(step)]
    tokens = [step.token for step in steps[places[0] : places[-1] + 1]] if places else []
    words = words_in(steps)
    start = tokens[0].start if tokens else None
    end = tokens[-1].end if tokens else None
    return {
        "first_text": " ".join(words),
        "first_words": first and len(words),
        "first_fillers": first and sum(is_filler(word, language) for word in words),
        "first_pauses": sum(token.text == PAUSE for token in tokens) if words else None,
        "first_onset": None if start is None else since_start(measures.played, start),
        "first_duration": None if start is None or end is None else end - start,
        "first_ended_by": first.ended_by if first and words else None,
    }


def _muting(played: Round, searched: bool, last_event: float) -> Row:
    """Return the columns about speech that was muted under a prompt.

    If the log was not `searched` for voices under its prompts, finding none proves nothing, and the
    cells stay empty.
    """
    spells = ((start, last_event if math.isinf(end) else end) for start, end in played.prompted)
    known = bool(played.muted) or searched or not played.prompted
    return {
        "prompted_seconds": _seconds(spells),
        "muted": bool(played.muted) if known else None,
        "muted_seconds": _seconds(played.muted) if known else None,
    }


def _seconds(spans: Iterable[tuple[float, float]]) -> float:
    return math.fsum(end - start for start, end in spans)


def _words(log: Log, played: Round) -> Iterator[Row]:
    for position, step in enumerate(played.steps, 1):
        yield {
            **_fields(step, "by heard_at use"),
            **_fields(step.token, "start end estimated"),
            "position": position,
            "word": step.token.text,
            "is_pause": step.token.text == PAUSE,
            "person": log.header.id_of(step.by),
            "is_filler": is_filler(step.token.text, log.header.language),
        }


def _beliefs(played: Round) -> Iterator[Row]:
    ids = played.scene.ids
    for position, belief in enumerate((played.prior, *(step.belief for step in played.steps))):
        for piece_id, probability in zip(ids, belief or (), strict=False):
            is_target = piece_id == played.target
            yield {
                "position": position,
                "piece": piece_id,
                "is_target": is_target,
                "probability": probability,
            }


def _pieces(played: Round) -> Iterator[Row]:
    for piece in played.scene.pieces:
        for_matcher = played.matcher_scene.piece(piece.id) if played.matcher_scene else None
        yield {
            "matcher_x": for_matcher.x if for_matcher else None,
            "matcher_y": for_matcher.y if for_matcher else None,
            **_fields(piece, "shape color size rotation mirrored"),
            **_fields(piece if played.scene.placed else None, "x y"),
            "piece": piece.id,
            "is_target": piece.id == played.target,
        }


class Tables:
    def __init__(self, folder: Path, files: ExitStack) -> None:
        self.counts = Counter[str]()
        self._writers = {table: _open(folder / f"{table}.csv", files) for table in TABLES}
        self._codebook = _open(folder / "codebook.csv", files)
        self._rounds: list[tuple[list[object], dict[str, str]]] = []
        """These wait for `finish`, as any session can bring further columns."""
        for table, columns in TABLES.items():
            if table != "rounds":
                self._writers[table].writerow(columns)

    def add(self, session: ExportedSession) -> None:
        for table, row in rows_of(session):
            row["session"] = session.name
            cells = [_cell(row[column]) for column in TABLES[table]]
            if table == "rounds":
                self._rounds.append((cells, cast("dict[str, str]", row[_OWN_CELLS] or {})))
            else:
                self._writers[table].writerow(cells)
            self.counts[table] += 1

    def finish(self) -> None:
        names = _own_column_names(heading for _, own in self._rounds for heading in own)
        rounds = self._writers["rounds"]
        rounds.writerow([*TABLES["rounds"], *map(harmless, names.values())])
        for cells, own in self._rounds:
            rounds.writerow([*cells, *(harmless(own.get(heading)) for heading in names)])
        self._codebook.writerows(codebook_rows())
        for heading, name in names.items():
            meaning = f"The trial list's own column {heading!r}"
            self._codebook.writerow(map(harmless, ("rounds.csv", name, "text", meaning)))


def _own_column_names(headings: Iterable[str]) -> dict[str, str]:
    """A lab's column keeps its heading, or gets `item_` before it if one of ours is so called."""
    names = {heading: heading for heading in headings}
    ours = set(TABLES["rounds"])
    taken = ours | {heading.lower() for heading in names}
    for heading in names:
        if heading.lower() in ours:
            while names[heading].lower() in taken:
                names[heading] = f"item_{names[heading]}"
            taken.add(names[heading].lower())
    return names


def _open(path: Path, files: ExitStack) -> Any:
    # Without the byte order mark, Excel garbles every umlaut.
    file = path.open("x", encoding="utf-8-sig", errors="replace", newline="")
    return csv.writer(files.enter_context(file))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"  # the one spelling that R, pandas and Excel all know
    if isinstance(value, float):
        return float(f"{value:.12g}")  # drops the rounding error that subtraction leaves
    return harmless(value)
