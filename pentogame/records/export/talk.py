"""The tables of prompts, questions and speech intervals, with their codebook entries."""

from collections.abc import Iterator

from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.records.export.actions import actions_of
from pentogame.records.export.measures import since_start
from pentogame.records.export.speech import (
    SILENCE_SECONDS,
    speech_intervals,
    timing_of,
    words_in,
)
from pentogame.records.log import Log
from pentogame.words.tokens import is_filler

_CLOCK = "on the session's clock"

PROMPT_COLUMNS = {
    "round": "integer: The last round that had begun; empty before the first",
    "start": f"seconds: When it began, {_CLOCK}",
    "end": f"seconds: When it ended, {_CLOCK}; empty if a crash came first",
    "text": "text: What was said or shown. A deposit leaves out what the wizard typed",
    "medium": "text: sound (a file of the study's), voice (the system's) or text (only shown)",
    "cut_off": "logical: It was stopped before its end",
}
QUESTION_COLUMNS = {
    "time": f"seconds: When it was asked, {_CLOCK}",
    "text": "text: Its words. Empty for a wizard's 'this one?', which the study words",
    "piece": "text: The piece that 'this one?' was about; a key to pieces.csv",
    "is_target": "logical: That piece was to be described",
    "about": "text: For another question: colour, shape, size or place",
    "undone": "logical: The wizard took it back",
    "answer": "text: yes, no, or more if the describer went on describing. Empty if a pick or the "
    "round's end came first",
    "answer_time": f"seconds: When the game or the wizard had that answer, {_CLOCK}",
    "reply_onset": "seconds: From the question's start to the next speech interval of the "
    "describer's, if that began before the answer, the next question and the round's end",
}
SPEECH_COLUMNS = {
    "interval": "integer: From 1 in the round. An interval is one person's speech between silences "
    f"of {SILENCE_SECONDS:g} s or more. Typed words have none",
    "by": "text: As in words.csv",
    "role": "text: describer or matcher",
    "start": f"seconds: When it began, {_CLOCK}",
    "end": f"seconds: When it ended, {_CLOCK}",
    "onset": "seconds: From the round's start, without the time that the game was paused",
    "text": "text: Its words and marks, joined by spaces",
    "words": "integer: Its words, with fillers",
    "fillers": "integer: Those such as 'uh'",
    "timing": "text: measured, or estimated if the times of any of its words are",
}

_Row = dict[str, object]


def prompt_rows(log: Log) -> list[_Row]:
    rows: list[_Row] = []
    number = None
    playing = False
    for event in log.events:
        match event:
            case ev.RoundStarted():
                number = event.round
            case ev.PromptStarted():
                medium = "sound" if event.sound else "voice" if event.voice else "text"
                row: _Row = {"round": number, "start": event.t, "end": None, "cut_off": None}
                rows.append(row | {"text": event.text, "medium": medium})
                playing = True
            case ev.PromptEnded() if playing:
                rows[-1] |= {"end": event.t, "cut_off": event.cut_off}
                playing = False
            case ev.Restarted():
                playing = False
    return rows


def question_rows(log: Log) -> Iterator[_Row]:
    rounds = {played.number: played for played in log.state.rounds}
    actions = [action for action in actions_of(log) if not action.at_console]
    for place, asked in enumerate(actions):
        if asked.action != "ask":
            continue
        played = rounds[asked.round]
        closing = ("ask", "pick", "yes", "no", "more")
        later = (
            each for each in actions[place + 1 :] if each.action in closing and not each.undone
        )
        following = next(later, None)
        if following and following.round != asked.round:
            following = None
        answered = following and following.action not in ("ask", "pick") and not asked.undone
        answer = following if answered else None
        yield {
            "round": asked.round,
            "time": asked.t,
            "text": asked.text,
            "piece": asked.piece,
            "is_target": asked.piece == played.target if asked.piece else None,
            "about": asked.about,
            "undone": asked.undone,
            "answer": answer and answer.action,
            "answer_time": answer and answer.t,
            "reply_onset": _reply_onset(
                played, asked.t, following.t if following else played.ended
            ),
        }


def _reply_onset(played: Round, asked: float, until: float | None) -> float | None:
    for interval in speech_intervals(played.steps):
        if interval.by == played.seats.describing and interval.start >= asked:
            return interval.start - asked if until is None or interval.start <= until else None
    return None


def speech_rows(played: Round, language: str) -> Iterator[_Row]:
    for number, interval in enumerate(speech_intervals(played.steps), 1):
        words = words_in(interval.steps)
        yield {
            "round": played.number,
            "interval": number,
            "by": interval.by,
            "role": "describer" if interval.by == played.seats.describing else "matcher",
            "start": interval.start,
            "end": interval.end,
            "onset": since_start(played, interval.start),
            "text": " ".join(step.token.text for step in interval.steps),
            "words": len(words),
            "fillers": sum(is_filler(word, language) for word in words),
            "timing": timing_of(interval.steps),
        }
