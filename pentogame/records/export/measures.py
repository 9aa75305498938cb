"""What studies of reference report of each round, with the codebook's entries for it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from pentogame.game import events as ev
from pentogame.game.round import Round, Step
from pentogame.records.chat import TIMED_OUT, chat_trials, relevant_messages, seconds_into_trial
from pentogame.records.export.actions import actions_of
from pentogame.records.export.first_description import FirstDescription, first_descriptions
from pentogame.records.export.speech import (
    SILENCE_SECONDS,
    Timing,
    is_word,
    silences,
    timing_of,
    words_in,
)
from pentogame.records.log import Log
from pentogame.words.tokens import PAUSE, PRIVATE, VOICE, is_filler, split_words

MEASURE_COLUMNS = {
    "repetition": "integer: How often this piece (its shape and colour) has been the target, this "
    "round included, whoever described it. Empty for practice, which does not count. A chat "
    "corpus's own number",
    "speech_onset": "seconds: From the round's start to the describer's first voiced sound, be it "
    "a word, a filler or <voice>, without the time that the game was paused. Talk that was set "
    "aside does not count. Empty for untimed words",
    "first_timing": "text: The first description's times are all measured, or some are estimated "
    "(as live ones are) or untimed. Estimated times hide the silences within an utterance",
    "first_voiced": "integer: Its voiced sounds with no word, mostly fillers that were not made "
    "out. Only transcribe and corrections mark them. Empty for untimed words",
    "first_silences": f"integer: Its silences of {SILENCE_SECONDS:g} s or more. Voiced sound and "
    "lost audio are no silence. Empty for untimed words",
    "first_silence_seconds": "seconds: Their sum",
    "turns": "integer: Runs of the describer's words, and runs of the other side's words, "
    "questions, remarks, prompts and wrong picks before the round's end. A description and the "
    "right pick make 1. Empty for a listening trial, and if a partner withdrew",
    "matcher_words": "integer: The words of the person who picked; empty if they withdrew",
    "overlap_self": "number: The share of this description's different words that its speaker "
    "used in their last description of this piece. Fillers, private words, practice and known "
    "replies are left out, and in a wizard's trial all but the first description",
    "overlap_partner": "number: The same, against the partner's last description of this piece. "
    "Where the computer takes turns, it is the partner",
    "accuracy": "number: 1 if first_try, else 0; in a chat corpus the share of its matchers' "
    "choices that are right. Empty if the round was interrupted, and in TAKE, TAKE-CV and "
    "KiloGram, which record no wrong choice",
    "trial_time": "seconds: As duration. In a listening trial, from the description's onset to the "
    "first pick. In a chat corpus, the mean time of the choices that it gives, without timeouts",
}

_CORPORA_WITHOUT_ERRORS = ("take", "takecv", "kilogram")
_RESPONSES = ("ask", "remark", "pick")


@dataclass(frozen=True)
class Measures:
    """Its fields with a column's name are defined in `MEASURE_COLUMNS`, or in the codebook."""

    played: Round
    first: FirstDescription | None
    condition: str | None
    block: int | None
    words: list[str]
    repetition: int | None
    speech_onset: float | None
    first_timing: Timing | None
    first_voiced: int | None
    first_silences: int | None
    first_silence_seconds: float | None
    turns: int | None
    matcher_words: int | None
    overlap_self: float | None
    overlap_partner: float | None
    accuracy: float | None
    trial_time: float | None

    @property
    def is_main_trial(self) -> bool:
        """It is no practice, and was not interrupted."""
        return self.repetition is not None and not _is_interrupted(self.played)


class _History:
    """What each piece has been called so far in a session, and how often it was the target."""

    def __init__(self) -> None:
        self._times = Counter[object]()
        self._descriptions = defaultdict[object, dict[object, set[str]]](dict)

    def repetition(self, played: Round) -> int:
        return self._times[_referent(played)] + 1

    def last_words(self, played: Round, person: object) -> tuple[set[str], set[str]]:
        """Return this person's last words for the target, and those of the other."""
        said = self._descriptions[_referent(played)]
        others = (words for each, words in said.items() if each != person)
        return said.get(person, set()), next(others, set())

    def add(self, played: Round, person: object, words: set[str]) -> None:
        if _is_interrupted(played):
            return  # its trial is played again, as the same repetition
        self._times[_referent(played)] += 1
        if words:
            self._descriptions[_referent(played)][person] = words


def measures_of(log: Log) -> Iterator[Measures]:
    language = log.header.language
    firsts = first_descriptions(log)
    chats = {trial.round: trial for trial in chat_trials(log)}
    responses = _responses(log)
    withdrawn = log.state.study.withdrawn
    history = _History()
    for played in log.state.rounds:
        first = firsts.get(played.number)
        chat = chats.get(played.number)
        own = [step for step in played.steps if step.by == played.seats.describing]
        content = _content(_description(played, own, first), language)
        repetition = None
        earlier = partners = set[str]()
        if not (played.trial and played.trial.practice):
            person = _person(log, played)
            repetition = history.repetition(played)
            earlier, partners = history.last_words(played, person)
            history.add(played, person, content)
        if chat:
            repetition = chat.repetition or repetition
            partners = _content([chat.partner_said or ""], language)
        steps = first.steps if first else ()
        timing = timing_of(steps)
        is_timed = timing in ("measured", "estimated")
        gaps = silences(played, steps)
        yield Measures(
            played,
            first,
            condition=_condition(log, played, chat),
            block=chat.repetition if chat else played.trial.block if played.trial else None,
            words=words_in(own),
            repetition=repetition,
            speech_onset=_speech_onset(played, own),
            first_timing=timing,
            first_voiced=sum(step.token.text == VOICE for step in steps) if is_timed else None,
            first_silences=len(gaps) if is_timed else None,
            first_silence_seconds=math.fsum(gaps) if is_timed else None,
            turns=None if withdrawn else _turns(played, chat, responses[played.number]),
            matcher_words=None
            if played.seats.picking in withdrawn
            else _matcher_words(played, chat),
            overlap_self=_overlap(content, earlier),
            overlap_partner=_overlap(content, partners),
            accuracy=_accuracy(log, played, chat),
            trial_time=_trial_time(played, chat),
        )


def since_start(played: Round, moment: float) -> float:
    """Return the seconds from the round's start, without the time that the game was paused."""
    pauses = (spell for spell in played.deaf if spell.cause == "pause" and spell.end <= moment)
    return moment - played.started - sum(pause.end - pause.start for pause in pauses)


def _referent(played: Round) -> object:
    """A piece's id holds only within its round, so it is known again by its look."""
    target = played.scene.piece(played.target)
    return played.scene.family, target.shape, target.color


def _is_interrupted(played: Round) -> bool:
    return played.outcome in (None, "interrupted")


def _person(log: Log, played: Round) -> object:
    """KTH's words are marked by role, and its two people swap roles after every round."""
    if log.header.corpus == "kth" and played.label and played.label.isdecimal():
        return int(played.label) % 2
    return played.seats.describing


def _condition(log: Log, played: Round, chat: ev.ChatTrial | None) -> str | None:
    if chat is None or log.header.corpus != "refbank":
        return played.trial.condition if played.trial else None
    condition = chat.condition
    size = f"{condition.group_size} players" if condition.group_size else None
    return f"{', '.join(filter(None, (size, condition.structure)))} ({condition.id})".lstrip()


def _description(played: Round, own: Sequence[Step], first: FirstDescription | None) -> list[str]:
    """Nothing marks the replies to a wizard, so there only the first description is sure."""
    if first and played.seats.matcher == "wizard":
        return words_in(first.steps)
    return words_in([step for step in own if step.use == "describes"])


def _content(texts: Iterable[str], language: str) -> set[str]:
    words = (word for text in texts if text != PRIVATE for word in split_words(text))
    return {word for word in words if not is_filler(word, language)}


def _overlap(words: set[str], earlier: set[str]) -> float | None:
    return len(words & earlier) / len(words) if words and earlier else None


def _speech_onset(played: Round, own: Sequence[Step]) -> float | None:
    if not played.seats.player_describes:
        return None
    sounds = (step for step in own if step.token.text != PAUSE and step.use != "aside")
    start = next((step.token.start for step in sounds), None)
    return None if start is None else since_start(played, start)


def _responses(log: Log) -> defaultdict[int, list[float]]:
    """Return, for each round, when the listener's side did something that invites a reply."""
    targets = {played.number: played.target for played in log.state.rounds}
    times = defaultdict[int, list[float]](list)
    for action in actions_of(log):
        is_right_pick = action.action == "pick" and action.piece == targets[action.round]
        if action.action in _RESPONSES and not (action.undone or is_right_pick):
            times[action.round].append(action.t)
    playing = None
    for event in log.events:
        if isinstance(event, ev.RoundStarted):
            playing = event.round if event.describer != "computer" else None
        elif isinstance(event, ev.PromptStarted) and playing:
            times[playing].append(event.t)
    return times


def _turns(played: Round, chat: ev.ChatTrial | None, responses: list[float]) -> int | None:
    if played.stimulus:
        return None
    if chat and chat.messages:
        return len(list(groupby(message.role for message in relevant_messages(chat))))
    moves = [
        (step.heard_at if step.token.start is None else step.token.start, step.by)
        for step in played.steps
        if is_word(step) and step.use != "aside"
    ]
    ended = math.inf if played.ended is None else played.ended
    # Typed words are logged at the moment of the response that they cause, and so come first.
    sides = [(time, by == played.seats.describing) for time, by in moves]
    sides += [(time, False) for time in responses if time < ended]
    return len(list(groupby(side for _, side in sorted(sides, key=lambda move: move[0]))))


def _matcher_words(played: Round, chat: ev.ChatTrial | None) -> int | None:
    if chat and chat.messages:
        written = (message for message in relevant_messages(chat) if message.role == "matcher")
        return sum(len(split_words(message.text)) for message in written)
    return len(words_in([step for step in played.steps if step.by != played.seats.describing]))


def _accuracy(log: Log, played: Round, chat: ev.ChatTrial | None) -> float | None:
    if log.header.corpus in _CORPORA_WITHOUT_ERRORS:
        return None
    if chat and chat.choices:
        return played.picks.count(played.target) / len(chat.choices)
    return None if _is_interrupted(played) else float(played.first_try)


def _trial_time(played: Round, chat: ev.ChatTrial | None) -> float | None:
    if chat:
        stamps = (seconds_into_trial(each) for each in chat.choices if each.option != TIMED_OUT)
        known = [seconds for seconds in stamps if seconds is not None]
        return fmean(known) if known else None
    if played.stimulus:
        onset = played.description_onset
        picked = played.responses[0].at if played.responses else None
        return None if onset is None or picked is None else picked - onset
    return None if _is_interrupted(played) else played.seconds or None
