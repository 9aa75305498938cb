"""Chooses the displays for the participant and the console, and moves the pointer between them."""

import ctypes
import sys
from collections.abc import Sequence

from PySide6.QtGui import QCursor, QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

_CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"


def displays() -> dict[str, QScreen]:
    """The displays, keyed by their titles in the list of choices. Mirrored ones count as one."""
    distinct = {
        screen.geometry().topLeft().toTuple(): screen for screen in QGuiApplication.screens()
    }
    return {
        f"{screen.name() or number} ({screen.size().width()} × {screen.size().height()})": screen
        for number, screen in enumerate(distinct.values(), 1)
    }


def participants_display(wish: str, console: QWidget) -> str | None:
    """The title of the participant's display, or None if there is only one display.

    It is `wish` if that exists, and otherwise a display that the console is not on.
    """
    choices = displays()
    if len(choices) < 2:
        return None
    others = (title for title, screen in choices.items() if screen is not console.screen())
    return wish if wish in choices else next(others)


def partners_display(wish: str, first: str | None, console: QWidget) -> str | None:
    """The title of a second person's display. With only two displays, it is the console's too."""
    others = {title: screen for title, screen in displays().items() if title != first}
    if first is None or wish in others:
        return first and wish
    return min(others, key=lambda title: others[title] is console.screen())


def move_off(window: QWidget, taken: Sequence[QScreen]) -> None:
    """Where no display is free, the window goes to the last one that is taken."""
    free = next((screen for screen in displays().values() if screen not in taken), taken[-1])
    if window.screen() in taken and window.screen() is not free:
        window.showNormal()
        window.setScreen(free)
        window.move(free.availableGeometry().topLeft())


def side_by_side(windows: Sequence[QWidget]) -> None:
    """For trying a study out on one display."""
    room = windows[0].screen().availableGeometry()
    width = room.width() // len(windows)
    for place, window in enumerate(windows):
        window.resize(width, window.height())
        window.move(room.left() + place * width, room.top())


class _CGPoint(ctypes.Structure):
    _fields_ = (("x", ctypes.c_double), ("y", ctypes.c_double))


def move_pointer_to(window: QWidget) -> None:
    centre = window.geometry().center()
    if sys.platform == "darwin":
        # Qt would post a mouse event, for which macOS asks for the Accessibility permission.
        graphics = ctypes.CDLL(_CORE_GRAPHICS)
        graphics.CGWarpMouseCursorPosition(_CGPoint(centre.x(), centre.y()))
        graphics.CGAssociateMouseAndMouseCursorPosition(1)  # or the mouse sticks for a moment
    else:
        QCursor.setPos(window.screen(), centre)
