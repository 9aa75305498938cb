"""Makes the keys work on every keyboard layout, and names them as the system does."""

import sys
import unicodedata

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QWindow

ON_MACOS = sys.platform == "darwin"

# What a US keyboard has at each place, by the number that the system gives the place.
_WINDOWS_SCAN_CODES = {
    code: key
    for first, keys in ((16, "QWERTYUIOP[]"), (30, "ASDFGHJKL"), (44, "ZXCVBNM"))
    for code, key in enumerate(keys, first)
}
_XKB_KEYCODES = {code + 8: key for code, key in _WINDOWS_SCAN_CODES.items()}
_MACOS_VIRTUAL_KEYS = {
    code: key
    for code, key in enumerate("ASDFHGZXCV BQWERYT            ]OU[IP LJ K    NM")
    if key != " "
}
# AZERTY, Dvorak and Colemak have these signs in a letter's place, and that letter elsewhere.
_SIGNS_OF_LATIN_LAYOUTS = {"M": ",?", "Q": "'\"", "W": ",<", "E": ".>", "Z": ";:", "P": ";:"}
_CTRL_SHIFT = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_THIRD_LEVEL = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.GroupSwitchModifier


def with_system_key_names(text: str) -> str:
    """Name the keys in `text` as the system does: what Qt calls Ctrl is Cmd on macOS."""
    return text.replace("Ctrl+", "Cmd+") if ON_MACOS else text


def support_non_latin_layouts() -> None:
    """From now on, in every window, a key of another script counts as the US key in its place.

    What the key types into a text field stays the same.
    """
    app = QGuiApplication.instance()
    assert isinstance(app, QGuiApplication)
    if app.findChild(_LatinKeys) is None:
        app.focusWindowChanged.connect(_LatinKeys(app).watch)


class _LatinKeys(QObject):
    """Replaces keys of other scripts with US keys.

    It filters each window, since a filter on the application would slow every event.
    """

    def watch(self, window: QWindow | None) -> None:
        if window is not None:
            window.installEventFilter(self)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        key = _latin_key(event)
        if key is None:
            return False
        held = event.modifiers()
        latin = QKeyEvent(event.type(), ord(key), held, event.text(), event.isAutoRepeat())
        QGuiApplication.sendEvent(window, latin)
        return True


def _latin_key(event: QKeyEvent) -> str | None:
    """The US key that this key press counts as, or None if it counts as itself."""
    us_key = _us_key(event)
    if us_key is None or event.key() > sys.maxunicode or event.modifiers() & _THIRD_LEVEL:
        return None
    own = chr(event.key())
    if own == us_key and event.modifiers() == _CTRL_SHIFT:
        return us_key  # Hebrew types Latin capitals with Shift, and Qt's shortcuts miss those
    if unicodedata.name(own, "").startswith(("LATIN", "DIGIT")):
        return None
    if not us_key.isalpha():
        return us_key if unicodedata.category(own)[0] in "LM" else None
    # Greek, Hebrew and Thai have signs in some letters' places, and no other key for the letter.
    return None if own in _SIGNS_OF_LATIN_LAYOUTS.get(us_key, "") else us_key


def _us_key(event: QKeyEvent) -> str | None:
    if ON_MACOS:
        # The filter's own copy of an event has place 0, which must not be taken for the A key.
        is_native = event.spontaneous()
        return _MACOS_VIRTUAL_KEYS.get(event.nativeVirtualKey()) if is_native else None
    places = _WINDOWS_SCAN_CODES if sys.platform == "win32" else _XKB_KEYCODES
    return places.get(event.nativeScanCode())
