"""Brings the pointer to whoever has the turn."""

import ctypes
import sys

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget

_CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"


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
