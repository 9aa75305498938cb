"""What the player said in a round before anyone responded, apart from the wait that followed."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from pentogame.game import events as ev
from pentogame.game.round import Round, Step
from pentogame.records.export.speech import is_word
from pentogame.records.log import Log
from pentogame.words.tokens import PAUSE_SECONDS, VOICE, Speaker

WAITING_SECONDS = 3.0
"""Whoever is silent for so long is taken to be waiting for the listener, and not hesitating."""

EndedBy = Literal["response", "silence", "end"]

_RESPONSES = (ev.WizardActed, ev.Asked, ev.Picked, ev.RoundEnded)
_INTERRUPTIONS = (ev.PromptStarted, ev.Paused)


@dataclass(frozen=True)
class FirstDescription:
    steps: tuple[Step, ...]
    """The steps from the description's first sound to its last, with the pauses between."""
    ended_by: EndedBy


def first_descriptions(log: Log) -> dict[int, FirstDescription]:
    """Return the first description of each round that the player described, by round number."""
    events = defaultdict[int, list[ev.Event]](list)
    number = 0
    for event in log.events:
        if isinstance(event, ev.RoundStarted):
            number = event.round
        elif isinstance(event, (*_RESPONSES, *_INTERRUPTIONS, ev.Undone)):
            events[number].append(event)
    return {
        played.number: _first_description(played, events[played.number])
        for played in log.state.rounds
        if played.seats.player_describes
    }


def _first_description(played: Round, events: list[ev.Event]) -> FirstDescription:
    steps = played.steps
    by = played.seats.describing
    partners_words = []
    if played.seats.two_people:  # they can talk at once, and their words are then interleaved
        partners_words = [_start(step) for step in steps if step.by != by and is_word(step)]
        steps = tuple(step for step in steps if step.by == by)
    # Another person's cough is no response.
    sounds = [
        index
        for index, step in enumerate(steps)
        if is_word(step) or (step.token.text == VOICE and step.by == by)
    ]
    own_words = [
        index for index in sounds if is_word(steps[index]) and _describes(steps[index], by)
    ]
    if not own_words:
        return FirstDescription((), "end")
    first = own_words[0]
    replies = [start for start in partners_words if start > _start(steps[first])]
    response = min([_first_response(events, _start(steps[first])), *replies])
    if _is_after(steps[first], response):
        return FirstDescription((), "response")
    last = first
    place = sounds.index(first)
    for index in reversed(sounds[:place]):
        if is_word(steps[index]) or _break_before(steps, first, index, math.inf):
            break
        first = index
    ending: EndedBy = "response" if replies else "end"
    for index in sounds[place + 1 :]:
        if ended_by := _break_before(steps, index, last, response):
            if any(map(is_word, steps[index:])):
                ending = ended_by
            break
        last = index
    own = (step for step in steps[first : last + 1] if step.by == by)
    return FirstDescription(tuple(own), ending)


def _describes(word: Step, describer: Speaker) -> bool:
    return word.by == describer and word.use != "aside"


def _break_before(
    steps: tuple[Step, ...], index: int, last: int, response: float
) -> EndedBy | None:
    """Return why the description that ends at `last` stops before word `index`, if it does."""
    word = steps[index]
    quiet_from = steps[last].token.end
    silence = None
    if quiet_from is not None and word.token.start is not None:
        silence = word.token.start - quiet_from
    # A quick wizard acts in mid-sentence, and the rest of that sentence is no reply.
    runs_on = silence is not None and silence < PAUSE_SECONDS and index == last + 1
    if word.by != steps[last].by or (_is_after(word, response) and not runs_on):
        return "response"
    return "silence" if silence is not None and silence >= WAITING_SECONDS else None


def _first_response(events: list[ev.Event], first_word: float) -> float:
    """Return when the listener first responded or interrupted, or infinity if they never did.

    The wizard's action counts when it is taken, since a script may delay its effect. Before the
    first word, a prompt, a pause or a slip that was undone ends no description.
    """
    undos = [e.t for e in events if isinstance(e, ev.Undone) and e.t <= first_word]
    undone_until = max(undos, default=-math.inf)
    responses = [_acted_at(e) for e in events if isinstance(e, _RESPONSES) and e.t > undone_until]
    interruptions = [e.t for e in events if isinstance(e, _INTERRUPTIONS) and e.t > first_word]
    return min(responses + interruptions, default=math.inf)


def _acted_at(event: ev.Event) -> float:
    """What someone does at another computer is logged later than it is done."""
    acted = event.at if isinstance(event, ev.WizardActed | ev.Picked) else None
    return event.t if acted is None else acted


def _start(word: Step) -> float:
    return word.heard_at if word.token.start is None else word.token.start


def _is_after(word: Step, moment: float) -> bool:
    """Return whether the word began after `moment`.

    An untimed word is logged at the same moment as the response that it causes, so a tie counts as
    before.
    """
    return word.heard_at > moment if word.token.start is None else word.token.start >= moment
