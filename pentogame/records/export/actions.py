"""What the listener's side did in each round, and which of it was undone."""

from dataclasses import dataclass

from pentogame.game import events as ev
from pentogame.records.log import Log

_EFFECTS = {"select": "ask", "retry": "no", "confirm": "pick"}


@dataclass
class LoggedAction:
    round: int
    t: float
    action: str
    piece: str | None = None
    by: str | None = None
    at_console: bool = False
    """The wizard's own action, as against what the participant saw of it."""
    undone: bool = False

    @property
    def label(self) -> str:
        by = f"by {self.by}" if self.action == "pick" else None
        undone = "(undone)" if self.undone else None
        return " ".join(filter(None, (self.action, self.piece, by, undone)))


def actions_of(log: Log) -> list[LoggedAction]:
    acts: list[LoggedAction] = []
    for event in log.events:
        match event:
            case ev.WizardActed():
                acts.append(
                    LoggedAction(event.round, event.t, event.action, event.piece, "wizard", True)
                )
            case ev.Asked():
                acts.append(LoggedAction(event.round, event.t, "ask", event.piece))
            case ev.Answered():
                acts.append(LoggedAction(event.round, event.t, event.answer))
            case ev.Picked():
                acts.append(LoggedAction(event.round, event.t, "pick", event.piece, event.by))
            case ev.Undone():
                _undo(acts, event)
                acts.append(LoggedAction(event.round, event.t, "undo", None, "wizard", True))
    return acts


def _undo(acts: list[LoggedAction], undo: ev.Undone) -> None:
    effects = []
    for act in reversed(acts):
        if act.round != undo.round:
            return
        if undo.shown and act.action == _EFFECTS.get(undo.action):
            effects.append(act)
        elif act.action == undo.action and not act.undone:
            for each in (act, *effects[:1]):
                each.undone = True
            return
