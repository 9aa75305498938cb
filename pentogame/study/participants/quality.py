"""How well one participant's session went. docs/reference/study.md defines each figure."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from pentogame.game import events as ev
from pentogame.game.events import Frozen
from pentogame.game.round import Round
from pentogame.game.state import GameState, state_after
from pentogame.words.tokens import PAUSE, spoken

Stretch = tuple[float, float]


class FlaggedTrial(Frozen):
    trial: int
    reason: str


class Quality(Frozen):
    practice_trials: int
    main_trials: int
    """Those that were finished, whoever described."""
    outcomes: dict[str, int]
    """Of the main trials that the participant described, as are the words and wizard's figures."""
    computer_outcomes: dict[str, int]
    """Of those that the computer described."""
    participant_wrong_picks: int
    without_words: int
    interruptions: int
    restarts: int
    audio_dropouts: int
    audio_lost_seconds: float
    flags: tuple[FlaggedTrial, ...]
    notes: tuple[str, ...]
    wizard_trials: int
    wizard_errors: int
    """Selections of a piece other than the target. The script's wrong picks are not among them."""
    wizard_errors_confirmed: int
    scripted_wrong_picks: int
    undos: int
    response_after_speech: tuple[float, ...]
    """Seconds, one for each trial. Below zero, the participant was still speaking."""
    response_after_start: tuple[float, ...]
    """For the trials in which no word came before the wizard's first selection."""


def quality_of(events: Iterable[ev.Event]) -> Quality:
    events = list(events)
    state = state_after(events)
    done = finished_trials(state)
    counted = [p for p in done if p.trial and not p.trial.practice]
    main = {p.number: p for p in counted if p.seats.player_describes}
    swapped = [p for p in counted if not p.seats.player_describes]
    acts = [e for e in events if isinstance(e, ev.WizardActed) and e.round in main]
    wrong = Counter(act.action for act in acts if act.piece != main[act.round].target)
    picks = [e for e in events if isinstance(e, ev.Picked) and e.round in main]
    gaps = [e for e in events if isinstance(e, ev.Notice) and e.kind == "gap"]
    numbers = {p.number: p.trial.number for p in state.rounds if p.trial}
    after_speech, after_start = _response_times(main, acts, _pauses(events))
    return Quality(
        practice_trials=len(done) - len(counted),
        main_trials=len(counted),
        outcomes=_outcomes(main.values()),
        computer_outcomes=_outcomes(swapped),
        participant_wrong_picks=sum(len(played.ruled_out) for played in swapped),
        without_words=sum(not spoken(played.tokens) for played in main.values()),
        interruptions=sum(played.outcome == "interrupted" for played in state.rounds),
        restarts=state.study.restarts,
        audio_dropouts=len(gaps),
        audio_lost_seconds=round(sum((gap.end or 0) - (gap.start or 0) for gap in gaps), 3),
        flags=tuple(
            FlaggedTrial(trial=numbers.get(flag.round, flag.round), reason=flag.reason)
            for flag in state.study.flags
        ),
        notes=tuple(note.text for note in state.study.notes),
        wizard_trials=sum(p.trial.listener == "wizard" for p in main.values() if p.trial),
        wizard_errors=wrong["select"],
        wizard_errors_confirmed=sum(
            pick.by == "wizard" and pick.piece != main[pick.round].target for pick in picks
        ),
        scripted_wrong_picks=sum(pick.by == "script" for pick in picks),
        undos=sum(isinstance(event, ev.Undone) for event in events),
        response_after_speech=after_speech,
        response_after_start=after_start,
    )


def _outcomes(rounds: Iterable[Round]) -> dict[str, int]:
    return dict(Counter(str(played.outcome) for played in rounds).most_common())


def finished_trials(state: GameState) -> list[Round]:
    return [p for p in state.rounds if p.trial and p.outcome not in (None, "interrupted")]


def _response_times(
    rounds: dict[int, Round], acts: list[ev.WizardActed], pauses: list[Stretch]
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    first = {act.round: act.t for act in reversed(acts) if act.action == "select"}
    after_speech: list[float] = []
    after_start: list[float] = []
    for number, acted in sorted(first.items()):
        speech_end = _end_of_speech(rounds[number], acted)
        since = rounds[number].started if speech_end is None else speech_end
        paused = sum(max(min(end, acted) - max(start, since), 0) for start, end in pauses)
        times = after_start if speech_end is None else after_speech
        times.append(round(acted - since - paused, 3))
    return tuple(after_speech), tuple(after_start)


def _end_of_speech(played: Round, moment: float) -> float | None:
    """Of the last run of words that began before this moment, by the recording's own times."""
    steps = played.steps
    begun = [
        index
        for index, step in enumerate(steps)
        if step.token.text != PAUSE
        and (step.heard_at if step.token.start is None else step.token.start) <= moment
    ]
    if not begun:
        return None
    *_, last = takewhile(lambda step: step.token.text != PAUSE, steps[begun[-1] :])
    return last.heard_at if last.token.end is None else last.token.end


def _pauses(events: list[ev.Event]) -> list[Stretch]:
    stretches, since = [], None
    for event in events:
        if isinstance(event, ev.Paused) and since is None:
            since = event.t
        elif isinstance(event, ev.Resumed) and since is not None:
            stretches.append((since, event.t))
            since = None
    return stretches
