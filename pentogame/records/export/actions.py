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
    """True for the wizard's own action, and False for its effect on the participant's board."""
    undone: bool = False
    text: str | None = None
    """What the game said, or the words that it took for an answer or set aside."""
    about: ev.Topic | None = None

    @property
    def label(self) -> str:
        by = f"by {self.by}" if self.action == "pick" else None
        undone = "(undone)" if self.undone else None
        said = self.text if self.action in ("ask", "remark") else None
        return " ".join(filter(None, (self.action, self.piece, said, by, undone)))


def actions_of(log: Log) -> list[LoggedAction]:
    actions: list[LoggedAction] = []
    for event in log.events:
        match event:
            case ev.WizardActed():
                actions.append(
                    LoggedAction(
                        event.round,
                        event.at or event.t,
                        event.action,
                        event.piece,
                        "wizard",
                        at_console=True,
                    )
                )
            case ev.Asked():
                actions.append(
                    LoggedAction(
                        event.round, event.t, "ask", event.piece, text=event.text, about=event.about
                    )
                )
            case ev.Remarked():
                actions.append(LoggedAction(event.round, event.t, "remark", text=event.text))
            case ev.Understood() if event.restart or event.act == "aside":
                action = "restart" if event.restart else "aside"
                actions.append(
                    LoggedAction(event.round, event.t, action, text=" ".join(event.words))
                )
            case ev.Answered():
                actions.append(LoggedAction(event.round, event.t, event.answer, text=event.heard))
            case ev.Picked():
                actions.append(LoggedAction(event.round, event.t, "pick", event.piece, event.by))
            case ev.Selected():
                actions.append(LoggedAction(event.round, event.t, "mark", event.piece, "partner"))
            case ev.Messaged():
                actions.append(
                    LoggedAction(event.round, event.t, "message", by=event.by, text=event.text)
                )
            case ev.Undone():
                _undo(actions, event)
                actions.append(
                    LoggedAction(event.round, event.t, "undo", None, "wizard", at_console=True)
                )
    return actions


def _undo(actions: list[LoggedAction], undo: ev.Undone) -> None:
    """Mark as undone the wizard's latest matching action, and its effect if that was shown."""
    effects = []
    for action in reversed(actions):
        if action.round != undo.round:
            return
        if undo.shown and action.action == _EFFECTS.get(undo.action):
            effects.append(action)
        elif action.action == undo.action and not action.undone:
            for each in (action, *effects[:1]):
                each.undone = True
            return
