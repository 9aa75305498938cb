"""What the timeline draws of a round. It is worked out only once the round comes into view."""

from dataclasses import dataclass, field

from pentogame.game import events as ev
from pentogame.game.round import Belief, Round, open_steps
from pentogame.game.state import advance
from pentogame.session.replay.seekable_log import SeekableLog
from pentogame.words.tokens import Token

_UNTIMED_SECONDS = 0.38


@dataclass
class Word:
    token: Token
    by: str
    place: float
    """Where it is drawn if it has no times: when it was heard, or after the word before."""
    step: int
    added: int
    """The count of events with which it was heard."""
    revoked: int | None = None

    @property
    def span(self) -> tuple[float, float]:
        start, end = self.token.start, self.token.end
        if start is None or end is None:
            return self.place, self.place + _UNTIMED_SECONDS
        return start, end


@dataclass(frozen=True)
class Mark:
    time: float
    text: str
    tone: str
    """A colour of the theme."""


@dataclass
class RoundTrack:
    words: list[Word] = field(default_factory=list)
    beliefs: list[tuple[float, Belief]] = field(default_factory=list)
    """Each time that the board's shares changed. Empty if the log holds no beliefs."""


def round_track(recording: SeekableLog, index: int) -> RoundTrack:
    counts, track = recording.round_counts(index), RoundTrack()
    state, standing = recording.state_after(counts.start), list[Word]()
    believed, changes = False, dict[float, Round]()
    for count in counts[1:]:
        event, time = recording.log.events[count - 1], recording.times[count - 1]
        before, state = state.round, advance(state, event)
        assert before and state.round
        match event:
            case ev.TokenAdded():
                place = max(time, standing[-1].span[1]) if standing else time
                standing.append(Word(event.token, event.by, place, len(standing), count))
                track.words.append(standing[-1])
            case ev.TokenRevoked():
                standing.pop(open_steps(before.steps, event.by)[-1]).revoked = count
            case ev.TokensCommitted():
                places = open_steps(before.steps, event.by)
                for index, token in zip(places, event.tokens, strict=False):
                    standing[index].token = token
        believed = believed or event.type == "belief"
        if believed and event.type in ("belief", "revoke", "pick", "answer", "undo"):
            changes[time] = state.round  # of those at one time, only the last could be seen
    track.beliefs = [(time, played.belief) for time, played in changes.items()]
    return track


def marks_of(recording: SeekableLog) -> list[Mark]:
    """What the listener, the wizard and the program did. At one time, trouble comes first."""
    marks, rounds, played = [], iter(recording.rounds), None
    for count, event in enumerate(recording.log.events, 1):
        if event.type == "round":
            played = next(rounds)
        elif event.type not in ("add", "belief", "commit") and (said := _mark(event, played)):
            marks.append(Mark(recording.times[count - 1], *said))
    return sorted(marks, key=lambda mark: (mark.time, mark.tone != "bad"))


def _mark(event: ev.Event, played: Round | None) -> tuple[str, str] | None:
    match event:
        case ev.Asked():
            return "This one?", "accent"
        case ev.Answered() if event.answer != "more":
            return (event.answer.capitalize(), "good" if event.answer == "yes" else "warn")
        case ev.Picked(by="player") if played:
            right = event.piece == played.target
            return ("Player's right pick", "good") if right else ("Player's wrong pick", "bad")
        case ev.SaidAll():
            return "Nothing more to say", "muted"
        case ev.Picked() if played and event.piece == played.target:
            return "Right pick", "good"
        case ev.Picked():
            return ("Scripted wrong pick" if event.by == "script" else "Wrong pick"), "bad"
        case ev.RoundEnded() if event.outcome not in ("found", "missed"):
            return event.outcome.capitalize(), "warn"
        case ev.WizardActed():
            return f"Wizard: {event.action}", "accent"
        case ev.Undone():
            return f"Wizard: undo {event.action}", "warn"
        case ev.PromptStarted():
            return f"Prompt: {event.text}", "text"
        case ev.Flagged():
            return f"Flag on round {event.round}: {event.reason}", "bad"
        case ev.Noted():
            return f"Note: {event.text}", "text"
        case ev.Retracted():
            return f"Wizard: undo {event.what}", "warn"
        case ev.StageEntered():
            return event.stage.replace("-", " ").capitalize(), "muted"
        case ev.Notice():
            return event.message, "warn"
        case ev.Paused() | ev.Resumed() | ev.Restarted():
            return event.type.capitalize(), "muted"
    return None
