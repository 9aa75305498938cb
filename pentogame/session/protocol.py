"""All that passes between a session and a window, and how much of it each role may know.

It passes as JSON, so that a network could carry it.
"""

import time
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pentogame.game import events as ev
from pentogame.game.events import Frozen
from pentogame.game.round import HIDDEN_TARGET, Round
from pentogame.game.state import GameState, advance
from pentogame.records.log import EVENT
from pentogame.scene.pieces import Piece
from pentogame.session import commands
from pentogame.session.commands import Command

Role = Literal["player", "participant", "partner", "wizard"]
"""Whom a window is for. All but the wizard describe in some rounds and pick in others."""

SPEAKER_OF: dict[Role, ev.Person] = {"participant": "speaker", "partner": "listener"}
"""The people who take part in a study. The log calls them so, whoever describes in a round."""

Exchange = Callable[[str], str]
"""Takes a `Request` and gives a `Reply`. It never waits for the session."""

_CLOCK_READINGS = 10  # few, since the session's clock jumps after the sound card's
_BELIEFS = (ev.BeliefChanged, ev.HypothesisChanged)
_FOR_PARTICIPANTS = (
    *ev.WORD_EVENTS,
    ev.SaidAll,
    ev.Presented,
    ev.Asked,
    ev.Remarked,
    ev.Answered,
    ev.Resumed,
    ev.SessionEnded,
    ev.StageEntered,
    ev.PartnerChanged,
    ev.Consented,
    ev.Restarted,
    ev.PromptStarted,
    ev.PromptEnded,
    ev.QuestionAnswered,
)


_PARTICIPANTS_COMMANDS = (
    commands.Consent,
    commands.AnswerQuestion,
    commands.Pick,
    commands.Select,
    commands.Chat,
    commands.ReportShown,
    commands.ReportPointer,
)
_WIZARDS_COMMANDS = (
    commands.Leave,
    commands.Act,
    commands.Pause,
    commands.Undo,
    commands.Flag,
    commands.Note,
    commands.Suggest,
    commands.Say,
    commands.SayTyped,
    commands.ListenIn,
    commands.Abandon,
)


def may_send(role: Role, command: Command) -> bool:
    """Nobody consents, answers or picks for another, and only the wizard steers a study."""
    if role == "player":
        return True  # a game has no other window
    if role == "wizard":
        return isinstance(command, _WIZARDS_COMMANDS)
    if isinstance(command, commands.Leave):
        return command.stage in ("questionnaire", "block-questions")
    return isinstance(command, _PARTICIPANTS_COMMANDS)


def visible_to(role: Role, event: ev.Event, state: GameState) -> ev.Event | None:
    """As much of the event as this role may know, if anything. `state` is the one after it."""
    current = state.round
    if role in SPEAKER_OF and state.session and state.session.second_speaker:
        return _for_one_of_two(SPEAKER_OF[role], event, current)
    if role == "partner":
        return None
    if isinstance(event, ev.SessionStarted):
        event = event.model_copy(update={"seed": None})  # it would give away every target
    elif current and _must_find_target(role, current):
        event = _without_target(role, event, current)
    return _for_participant(event, current) if role in SPEAKER_OF else event


def _must_find_target(role: Role, current: Round) -> bool:
    return role == "wizard" or current.seats.player_picks


def _without_target(role: Role, event: ev.Event, current: Round) -> ev.Event:
    if isinstance(event, ev.RoundStarted):
        trial = event.trial and _without_hints(event.trial)
        return event.model_copy(update={"target": HIDDEN_TARGET, "landmark": None, "trial": trial})
    if isinstance(event, ev.RoundEnded):
        # An interrupted trial begins again, and a wizard can undo a skip and go on.
        told = event.outcome == "found" if role == "wizard" else event.outcome != "interrupted"
        return event.model_copy(update={"target": current.target if told else None})
    return event


def _without_hints(trial: ev.Trial) -> ev.Trial:
    """The decoy is never the target, so it would rule one piece out.

    A list's cells and a sound's name may name the target. A description must not come early.
    """
    stimulus = trial.stimulus and ev.Stimulus(fixation=trial.stimulus.fixation)
    return trial.model_copy(update={"decoy": None, "stimulus": stimulus, "row": None, "item": None})


def _for_participant(event: ev.Event, current: Round | None) -> ev.Event | None:
    """A participant is told neither of the wizard, nor of the script, nor of their condition."""
    match event:
        case ev.SessionStarted():
            return event.model_copy(update={"study": None, "resolver": None, "model": None})
        case ev.RoundStarted(trial=ev.Trial() as trial):
            plain = ev.Trial(
                number=trial.number,
                condition="",
                practice=trial.practice,
                listener="resolver",
                highlight=trial.highlight,
                swap_roles=trial.swap_roles,
                stimulus=trial.stimulus,
            )
            return event.model_copy(update={"trial": plain})
        case ev.Picked():
            return event if event.by == "player" else event.model_copy(update={"by": "resolver"})
        case ev.Paused():
            return ev.Paused(t=event.t, reason="")
        case ev.RoundEnded() | ev.Undone(shown=True):
            return event
    if isinstance(event, _BELIEFS):
        return event if current and current.trial and current.trial.highlight else None
    return event if isinstance(event, _FOR_PARTICIPANTS) else None


def _for_one_of_two(person: ev.Person, event: ev.Event, current: Round | None) -> ev.Event | None:
    """Each is told of the session as if they were its first person, so one window serves both.

    Neither is sent the other's ID, consent or answers, nor what the recognisers made out.
    """
    match event:
        case ev.SessionStarted():
            return ev.SessionStarted(
                t=event.t,
                kind=event.kind,
                language=event.language,
                speaker=event.id_of(person),
                rounds=event.rounds,
            )
        case ev.Consented() | ev.QuestionAnswered():
            is_own = (event.by or "speaker") == person
            return event.model_copy(update={"by": None}) if is_own else None
        case ev.FormFinished():
            return event.model_copy(update={"by": "speaker"}) if event.by == person else None
        case ev.RoundEvent():
            assert current
            return _of_their_round(person, event, current)
    return _for_participant(event, current)


def _of_their_round(person: ev.Person, event: ev.Event, current: Round) -> ev.Event | None:
    pairing = current.pairing
    assert pairing and current.trial
    describes = current.seats.describing == person
    match event:
        case ev.RoundStarted():
            trial = ev.Trial(
                number=current.trial.number,
                condition="",
                practice=current.trial.practice,
                listener="partner",
                pairing=pairing,
            )
            return ev.RoundStarted(
                t=event.t,
                round=event.round,
                scene=event.scene if describes else event.matcher_scene or event.scene,
                target=event.target if describes else HIDDEN_TARGET,
                describer="player" if describes else "partner",
                trial=trial,
            )
        case ev.Messaged():
            return event.model_copy(update={"by": "speaker" if event.by == person else "listener"})
        case ev.Selected():
            return event if not describes or pairing.tentative_picks == "shown" else None
        case ev.Picked():
            return event if pairing.feedback == "full" else None
        case ev.RoundEnded():
            return _result_for_two(event, pairing.feedback, current.target)
        case ev.Undone(shown=True):
            return event
    return None


def _result_for_two(event: ev.RoundEnded, feedback: ev.Feedback, target: str) -> ev.RoundEnded:
    if feedback == "none" and event.outcome in ("found", "missed"):
        return event.model_copy(update={"outcome": "skipped"})
    # An interrupted trial begins again, and a skip can be undone.
    told = feedback == "full" and event.outcome not in ("interrupted", "skipped")
    return event.model_copy(update={"target": target if told else None})


@dataclass(frozen=True)
class LearntWord:
    """One of the player's own words, with the piece that it has come to mean."""

    word: str
    family: str
    piece: Piece
    uses: int


class Gauges(Frozen):
    """What changes too often to be logged."""

    now: float = 0.0
    """The session's clock."""
    level: float = 0.0
    clipping: bool = False
    dropouts: int = 0
    lag: float | None = None
    """Seconds that the recogniser is behind; none without a recogniser."""
    disk_bytes: int | None = None
    recording: bool = False
    monitor: str | None = None
    """The output on which the wizard hears the microphone."""
    undo: str | None = None
    """What `Undo` would take back."""
    second: "Gauges | None" = None
    """Those of a second person's microphone."""


class Request(Frozen):
    window: str
    seen: int
    """How many events the window has."""
    acknowledged: int
    """How many of its commands came before `commands`."""
    commands: tuple[Command, ...] = ()
    learnt_version: int = 0


class Reply(Frozen):
    seen: int
    """How many events came before `events`."""
    events: tuple[str, ...] = ()
    """Each in the form of a line of the log."""
    acknowledged: int = 0
    clock: float = 0.0
    """The session's clock as it replied."""
    gauges: Gauges = Gauges()
    learnt_version: int = 0
    learnt: tuple[LearntWord, ...] = ()
    """Sent only if its version is newer than the window's."""
    is_open: bool = False
    """Until then, a resumed session has only its past to show."""
    failure: str | None = None
    """Why the session has stopped, or could not begin."""


class Mirror:
    """A window's copy of the session, built from the events alone.

    Commands are numbered, and sent until acknowledged. So a message that is lost or doubled
    changes nothing.
    """

    def __init__(self, exchange: Exchange) -> None:
        self.state = GameState()
        self.history: list[ev.Event] = []
        """The events so far, apart from words and beliefs."""
        self.gauges = Gauges()
        self.learnt: tuple[LearntWord, ...] = ()
        self.is_open = False
        self.failure: str | None = None
        self._exchange = exchange
        self._name = uuid.uuid4().hex
        self._seen = 0
        self._acknowledged = 0
        self._learnt_version = 0
        self._waiting: list[Command] = []
        self._clock_readings: deque[tuple[float, float]] = deque(maxlen=_CLOCK_READINGS)
        """How long each of the latest exchanges took, and how far the session's clock was ahead."""

    def session_time(self, moment: float) -> float:
        """A reading of `time.perf_counter` as a time on the session's clock.

        The quickest exchange says best how the two clocks stand (Cristian's algorithm).
        """
        _, ahead = min(self._clock_readings, default=(0.0, 0.0))
        return moment + ahead

    def send(self, command: Command) -> None:
        self._waiting.append(command)
        self.refresh()

    def refresh(self) -> None:
        """Catch up with the session. A window can call this for every frame."""
        while self._fetch():
            pass

    def _fetch(self) -> bool:
        """Whether the reply held new events, so that there may be more."""
        request = Request(
            window=self._name,
            seen=self._seen,
            acknowledged=self._acknowledged,
            commands=tuple(self._waiting),
            learnt_version=self._learnt_version,
        )
        request_json = request.model_dump_json()
        asked = time.perf_counter()
        reply_json = self._exchange(request_json)
        answered = time.perf_counter()
        reply = Reply.model_validate_json(reply_json)
        self._clock_readings.append((answered - asked, reply.clock - (asked + answered) / 2))
        new_lines = reply.events[self._seen - reply.seen :]
        for line in new_lines:
            self._apply(EVENT.validate_json(line))
        if reply.acknowledged > self._acknowledged:
            del self._waiting[: reply.acknowledged - self._acknowledged]
            self._acknowledged = reply.acknowledged
        if reply.learnt_version > self._learnt_version:
            self.learnt = reply.learnt
            self._learnt_version = reply.learnt_version
        self.gauges = reply.gauges
        self.is_open = reply.is_open
        self.failure = reply.failure
        return bool(new_lines)

    def _apply(self, event: ev.Event) -> None:
        self.state = advance(self.state, event)
        self._seen += 1
        if not isinstance(event, (*ev.WORD_EVENTS, *_BELIEFS)):
            self.history.append(event)
