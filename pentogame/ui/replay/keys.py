"""What can be done in a replay, and with which keys."""

from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.widgets.parts import Label

Action = Literal[
    "Play or pause", "Previous word", "Next word", "Previous round", "Next round",
    "Back 5 seconds", "On 5 seconds", "Start", "End", "Next wrong pick or flag",
    "Previous wrong pick or flag", "Slower", "Faster", "Zoom in", "Zoom out", "Whole session",
    "Explain the last word", "Correct the words",
]  # fmt: skip

KEYS: dict[Action, tuple[str, ...]] = {
    "Play or pause": ("Space", "K"),
    "Previous word": ("Left",),
    "Next word": ("Right",),
    "Previous round": ("Up", "PgUp", "Ctrl+Left"),
    "Next round": ("Down", "PgDown", "Ctrl+Right"),
    "Back 5 seconds": ("Shift+Left", "J"),
    "On 5 seconds": ("Shift+Right", "L"),
    "Start": ("Home",),
    "End": ("End",),
    "Next wrong pick or flag": ("N",),
    "Previous wrong pick or flag": ("Shift+N",),
    "Slower": ("<", "["),
    "Faster": (">", "]"),
    "Zoom in": ("+", "="),
    "Zoom out": ("-",),
    "Whole session": ("0",),
    "Explain the last word": ("E", "Return"),
    "Correct the words": ("C",),
}
_OTHER_KEYS = {
    "The tabs": "Ctrl+1 to 5",
    "Filter the rounds": "Ctrl+F",
    "In a table: sort, reverse": "S, Shift+S",
    "Save the view": "Ctrl+S",
    "Back to the sessions": "Esc",
}
_ACTION_OF_KEY = {key: action for action, keys in KEYS.items() for key in keys}


def action_for(event: QKeyEvent) -> Action | None:
    """The key's action. A sign counts whatever its modifiers, which differ between keyboards."""
    text = event.text()
    if text.strip() and not text.isalpha() and text in _ACTION_OF_KEY:
        return _ACTION_OF_KEY[text]
    held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    return _ACTION_OF_KEY.get(QKeySequence(held.value | event.key()).toString())


def tip_of(action: Action) -> str:
    return f"{action} ({KEYS[action][0]})"


def key_list() -> QWidget:
    action_lines = [(action, ", ".join(keys[:2])) for action, keys in KEYS.items()]
    lines = [*action_lines, *_OTHER_KEYS.items()]
    widget = QWidget()
    half = (len(lines) + 1) // 2
    grid = QGridLayout(widget)
    grid.setContentsMargins(0, 0, 0, 0)
    for place, (action, keys) in enumerate(lines):
        side, line = divmod(place, half)
        grid.addWidget(Label(action, "small"), line, 2 * side)
        grid.addWidget(Label(with_system_key_names(keys)), line, 2 * side + 1)
    return widget
