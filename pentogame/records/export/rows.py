"""A session's rows for each table of the codebook, and writing the tables as CSV."""

import csv
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pentogame.cells import harmless
from pentogame.game.events import InputChosen, PromptStarted
from pentogame.game.round import Round
from pentogame.records.examples import speaker_of, why_left_out
from pentogame.records.export.actions import actions_of
from pentogame.records.export.codebook import TABLES, codebook_rows
from pentogame.records.export.consent import ExportedSession
from pentogame.records.export.first_description import FirstDescription, first_descriptions
from pentogame.records.export.sheets import EXPORT_FORMAT
from pentogame.records.log import Log
from pentogame.words.tokens import FILLERS, PAUSE, spoken

Row = dict[str, object]

EXCEL_ROWS = 1_048_575


def rows_of(session: ExportedSession) -> Iterator[tuple[str, Row]]:
    """Each with its table's name. The column `session` is left to the writer."""
    log = session.log
    yield "sessions", _session(session)
    acts = actions_of(log)
    counts = Counter((act.round, act.action) for act in acts if not act.undone)
    descriptions = first_descriptions(log)
    prompts = (event for event in log.events if isinstance(event, PromptStarted))
    searched = all(prompt.headphones is not None for prompt in prompts if prompt.sound)
    for played in log.state.rounds:
        key = {"round": played.number}
        tally = {"questions": counts[played.number, "ask"], "undos": counts[played.number, "undo"]}
        first = _first_description(played, descriptions.get(played.number))
        muting = _muting(played, searched, log.state.time)
        yield "rounds", key | tally | _trial(log, played) | _round(log, played) | first | muting
        yield from (("words", {**key, **row}) for row in _words(played))
        yield from (("beliefs", {**key, **row}) for row in _beliefs(played))
        yield from (("pieces", {**key, **row}) for row in _pieces(played))
    targets = {played.number: played.target for played in log.state.rounds}
    for act in acts:
        right = act.piece == targets[act.round] if act.piece else None
        row = _fields(act, "round action at_console by piece undone")
        yield "actions", {**row, "time": act.t, "is_target": right}
    for question, answer in log.state.study.answers.items():
        yield "questionnaire", {"question": question, "answer": answer}
    for note in log.state.study.notes:
        yield "notes", {"time": note.t, "note": note.text}
    for each in session.recordings:
        row = {"recording": each.number, "start": each.start, "duration": each.seconds}
        yield "audio", {**row, "file": session.audio_name(each)}


def _fields(record: object, names: str) -> Row:
    return {name: record and getattr(record, name) for name in names.split()}


def _session(session: ExportedSession) -> Row:
    header, state = session.log.header, session.log.state
    inputs = (e.recogniser for e in session.log.events if isinstance(e, InputChosen))
    ended = bool(state.end and state.end.completed)
    return {
        **_fields(header, "kind speaker language started board seed resolver model swap_roles"),
        **_fields(header, "corpus credit program"),
        **_fields(header.study, "list replaces"),
        **_fields(state.study.consent, "share_audio"),
        "duration": state.time,
        "completed": state.study.completed or (ended and not state.study.abandoned),
        "rounds": len(state.rounds),
        "recogniser": " | ".join(dict.fromkeys(filter(None, inputs))),
        "words_from": session.words,
        "word_error_rate": session.errors and session.errors.rate,
        "study": header.study and header.study.name,
        "study_sha256": header.study and header.study.sha256,
        "restarts": state.study.restarts,
        "export_format": EXPORT_FORMAT,
        "speaker_key": speaker_of(session.log),
    }


def _trial(log: Log, played: Round) -> Row:
    trial, reasons = played.trial, log.state.study.reasons(played.number)
    return {
        **_fields(trial, "condition listener highlight delay decoy time_limit"),
        "trial": trial and trial.number,
        "practice": bool(trial and trial.practice),
        "resumed": bool(trial and trial.resumed),
        "adapt": trial.adapt if trial else None if log.header.corpus else log.header.adapt,
        "swap_roles": trial.swap_roles if trial else log.header.swap_roles,
        "flagged": bool(reasons),
        "flag_reason": " | ".join(reasons),
    }


def _round(log: Log, played: Round) -> Row:
    target, outcome = played.scene.piece(played.target), played.outcome or "interrupted"
    heard = played.dialogue
    words = [s.token.text for s in played.steps if s.by != "listener" and s.token.text != PAUSE]
    return {
        **_fields(played, "label target first_try score hypothesis"),
        "describer": played.seats.describer,
        "speaker": log.header.speaker,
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
        "words": len(words),
        "pauses": heard.count(PAUSE) if played.seats.player_describes else None,
        "text": " ".join(words),
        "usable": bool(heard) and outcome != "interrupted" and not why_left_out(log, played),
    }


def _first_description(played: Round, first: FirstDescription | None) -> Row:
    tokens = [step.token for step in first.steps] if first else []
    texts = [token.text for token in tokens]
    words = spoken(texts)
    start = tokens[0].start if tokens else None
    end = tokens[-1].end if tokens else None
    return {
        "first_text": " ".join(words),
        "first_words": first and len(words),
        "first_fillers": first and sum(word in FILLERS for word in words),
        "first_pauses": texts.count(PAUSE) if words else None,
        "first_onset": None if start is None else _onset(played, start),
        "first_duration": None if start is None or end is None else end - start,
        "first_ended_by": first.ended_by if first and words else None,
    }


def _onset(played: Round, first_word: float) -> float:
    pauses = (spell for spell in played.deaf if spell.cause == "pause" and spell.end <= first_word)
    return first_word - played.started - sum(pause.end - pause.start for pause in pauses)


def _muting(played: Round, searched: bool, last_event: float) -> Row:
    """A log that was not `searched` for voices under its prompts cannot say that there was none."""
    spells = ((start, last_event if math.isinf(end) else end) for start, end in played.prompted)
    known = bool(played.muted) or searched or not played.prompted
    return {
        "prompted_seconds": _seconds(spells),
        "muted": bool(played.muted) if known else None,
        "muted_seconds": _seconds(played.muted) if known else None,
    }


def _seconds(spans: Iterable[tuple[float, float]]) -> float:
    return math.fsum(end - start for start, end in spans)


def _words(played: Round) -> Iterator[Row]:
    for position, step in enumerate(played.steps, 1):
        yield {
            **_fields(step, "by heard_at"),
            **_fields(step.token, "start end estimated"),
            "position": position,
            "word": step.token.text,
            "is_pause": step.token.text == PAUSE,
        }


def _beliefs(played: Round) -> Iterator[Row]:
    ids = played.scene.ids
    for position, belief in enumerate((played.prior, *(step.belief for step in played.steps))):
        for id, share in zip(ids, belief or (), strict=False):
            right = id == played.target
            yield {"position": position, "piece": id, "is_target": right, "probability": share}


def _pieces(played: Round) -> Iterator[Row]:
    for piece in played.scene.pieces:
        yield {
            **_fields(piece, "shape color size rotation mirrored"),
            **_fields(piece if played.scene.placed else None, "x y"),
            "piece": piece.id,
            "is_target": piece.id == played.target,
        }


class Tables:
    def __init__(self, folder: Path, files: ExitStack) -> None:
        self.counts = Counter[str]()
        self._writers = {table: _open(folder / f"{table}.csv", files) for table in TABLES}
        for table, columns in TABLES.items():
            self._writers[table].writerow(columns)
        _open(folder / "codebook.csv", files).writerows(codebook_rows())

    def add(self, session: ExportedSession) -> None:
        for table, row in rows_of(session):
            row["session"] = session.name
            self._writers[table].writerow(_cell(row[column]) for column in TABLES[table])
            self.counts[table] += 1


def _open(path: Path, files: ExitStack) -> Any:
    # Without the byte order mark, Excel garbles every umlaut.
    file = path.open("x", encoding="utf-8-sig", errors="replace", newline="")
    return csv.writer(files.enter_context(file))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"  # the one spelling that R, pandas and Excel all know
    if isinstance(value, float):
        return float(f"{value:.12g}")  # without the dust that subtraction leaves
    return harmless(value)
