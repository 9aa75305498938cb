"""What the timeline draws of a round. It is worked out only once the round comes into view."""

from dataclasses import dataclass, field

from pentogame.game import events as ev
from pentogame.game.round import Belief, Round, open_steps
from pentogame.game.state import advance
from pentogame.session.replay.seekable_log import SeekableLog
from pentogame.words.tokens import Speaker, Token

_UNTIMED_SECONDS = 0.38
_PRESENTED = {
    "fixation": "Cross appeared",
    "board": "Board appeared",
    "text": "Text appeared",
    "sound": "Sound began",
}


@dataclass
class Word:
    token: Token
    by: Speaker
    fallback_start: float
    """The time at which an untimed word is drawn: when it was heard, or after the word before."""
    step: int
    added: int
    """The count of events up to and including the one that added the word."""
    revoked: int | None = None

    @property
    def span(self) -> tuple[float, float]:
        start = self.token.start
        end = self.token.end
        if start is None or end is None:
            return self.fallback_start, self.fallback_start + _UNTIMED_SECONDS
        return start, end


@dataclass(frozen=True)
class Mark:
    time: float
    text: str
    tone: str
    """The name of a colour of the theme."""


@dataclass
class RoundTrack:
    words: list[Word] = field(default_factory=list)
    beliefs: list[tuple[float, Belief]] = field(default_factory=list)
    """The time and belief at each change of belief. Empty if the log holds no beliefs."""


def round_track(seekable_log: SeekableLog, index: int) -> RoundTrack:
    counts = seekable_log.round_counts(index)
    track = RoundTrack()
    state = seekable_log.state_after(counts.start)
    standing: list[Word] = []  # the words that have not been revoked
    has_beliefs = False
    changes: dict[float, Round] = {}
    for count in counts[1:]:
        event = seekable_log.log.events[count - 1]
        time = seekable_log.times[count - 1]
        before = state.round
        state = advance(state, event)
        assert before and state.round
        match event:
            case ev.TokenAdded():
                fallback_start = max(time, standing[-1].span[1]) if standing else time
                standing.append(Word(event.token, event.by, fallback_start, len(standing), count))
                track.words.append(standing[-1])
            case ev.TokenRevoked():
                standing.pop(open_steps(before.steps, event.by)[-1]).revoked = count
            case ev.TokensCommitted():
                places = open_steps(before.steps, event.by)
                for index, token in zip(places, event.tokens, strict=False):
                    standing[index].token = token
        has_beliefs = has_beliefs or event.type == "belief"
        if has_beliefs and event.type in ("belief", "revoke", "pick", "answer", "undo"):
            changes[time] = state.round  # of those at one time, only the last could be seen
    track.beliefs = [(time, played.belief) for time, played in changes.items()]
    return track


def marks_of(seekable_log: SeekableLog) -> list[Mark]:
    """Marks for what the listener, wizard and program did, by time, with trouble first in a tie."""
    marks = []
    rounds = iter(seekable_log.rounds)
    played = None
    for count, event in enumerate(seekable_log.log.events, 1):
        if event.type == "round":
            played = next(rounds)
        elif event.type not in ("add", "belief", "commit"):
            text_and_tone = _text_and_tone(event, played)
            if text_and_tone:
                time = seekable_log.times[count - 1] - _logged_late_by(event)
                marks.append(Mark(time, *text_and_tone))
    return sorted(marks, key=lambda mark: (mark.time, mark.tone != "bad"))


def _logged_late_by(event: ev.Event) -> float:
    if isinstance(event, ev.Presented | ev.Picked) and event.at is not None:
        return event.t - event.at
    return 0.0


def _text_and_tone(event: ev.Event, played: Round | None) -> tuple[str, str] | None:
    match event:
        case ev.Asked():
            return event.text or "This one?", "accent"
        case ev.Remarked():
            return event.text, "text"
        case ev.Understood() if event.restart:
            return "Started again", "warn"
        case ev.Understood(act="aside"):
            return f"Set aside: {' '.join(event.words)}", "muted"
        case ev.Answered() if event.answer != "more":
            return (event.answer.capitalize(), "good" if event.answer == "yes" else "warn")
        case ev.Picked(by="player") if played:
            right = event.piece == played.target
            return ("Player's right pick", "good") if right else ("Player's wrong pick", "bad")
        case ev.Selected() if played:
            return f"Marked {'the target' if event.piece == played.target else 'another'}", "muted"
        case ev.Messaged():
            return f"“{event.text}”", "text"
        case ev.Presented():
            return _PRESENTED[event.what], "accent"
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
        case ev.PromptStarted(voice=str()):
            return f"Spoken: {event.text}", "muted"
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
