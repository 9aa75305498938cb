"""How well one participant's session went. docs/reference/study.md defines each figure."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from pentogame.game import events as ev
from pentogame.game.crosstalk import has_crosstalk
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
    """How many main trials were finished, whoever described."""
    outcomes: dict[str, int]
    """Only main trials that the participant described count here, and for words and the wizard."""
    computer_outcomes: dict[str, int]
    """The outcomes of the main trials that the computer described."""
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
    """Seconds from the end of speech to the first selection, by trial. Negative during speech."""
    response_after_start: tuple[float, ...]
    """Seconds from a trial's start to the wizard's first selection, if no word came before it."""
    crosstalk_trials: int = 0
    """Those in which one of two microphones picked up the other person's words."""


def quality_of(events: Iterable[ev.Event]) -> Quality:
    events = list(events)
    state = state_after(events)
    done = finished_trials(state)
    main_trials = [played for played in done if played.trial and not played.trial.practice]
    player_trials = {
        played.number: played for played in main_trials if played.seats.player_describes
    }
    computer_trials = [played for played in main_trials if not played.seats.player_describes]
    actions = [
        event
        for event in events
        if isinstance(event, ev.WizardActed) and event.round in player_trials
    ]
    wrong = Counter(
        action.action for action in actions if action.piece != player_trials[action.round].target
    )
    picks = [
        event for event in events if isinstance(event, ev.Picked) and event.round in player_trials
    ]
    gaps = [event for event in events if isinstance(event, ev.Notice) and event.kind == "gap"]
    trial_numbers = {played.number: played.trial.number for played in state.rounds if played.trial}
    after_speech, after_start = _response_times(player_trials, actions, _game_pauses(events))
    return Quality(
        practice_trials=len(done) - len(main_trials),
        main_trials=len(main_trials),
        outcomes=_outcomes(player_trials.values()),
        computer_outcomes=_outcomes(computer_trials),
        participant_wrong_picks=sum(len(played.ruled_out) for played in computer_trials),
        without_words=sum(not spoken(played.tokens) for played in player_trials.values()),
        interruptions=sum(played.outcome == "interrupted" for played in state.rounds),
        restarts=state.study.restarts,
        audio_dropouts=len(gaps),
        audio_lost_seconds=round(sum((gap.end or 0) - (gap.start or 0) for gap in gaps), 3),
        flags=tuple(
            FlaggedTrial(trial=trial_numbers.get(flag.round, flag.round), reason=flag.reason)
            for flag in state.study.flags
        ),
        notes=tuple(note.text for note in state.study.notes),
        wizard_trials=sum(
            played.trial.listener == "wizard" for played in player_trials.values() if played.trial
        ),
        wizard_errors=wrong["select"],
        wizard_errors_confirmed=sum(
            pick.by == "wizard" and pick.piece != player_trials[pick.round].target for pick in picks
        ),
        scripted_wrong_picks=sum(pick.by == "script" for pick in picks),
        undos=sum(isinstance(event, ev.Undone) for event in events),
        response_after_speech=after_speech,
        response_after_start=after_start,
        crosstalk_trials=sum(map(has_crosstalk, player_trials.values())),
    )


def _outcomes(rounds: Iterable[Round]) -> dict[str, int]:
    return dict(Counter(str(played.outcome) for played in rounds).most_common())


def finished_trials(state: GameState) -> list[Round]:
    return [
        played
        for played in state.rounds
        if played.trial and played.outcome not in (None, "interrupted")
    ]


def _response_times(
    rounds: dict[int, Round], actions: list[ev.WizardActed], pauses: list[Stretch]
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    first = {action.round: action.t for action in reversed(actions) if action.action == "select"}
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
    """Return the end of the last run of words that began by this moment, in recording time."""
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


def _game_pauses(events: list[ev.Event]) -> list[Stretch]:
    stretches = []
    since = None
    for event in events:
        if isinstance(event, ev.Paused) and since is None:
            since = event.t
        elif isinstance(event, ev.Resumed) and since is not None:
            stretches.append((since, event.t))
            since = None
    return stretches
