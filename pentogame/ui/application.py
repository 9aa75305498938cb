"""Runs a window as a program."""

import gc
import signal
import socket
import sys
from collections.abc import Callable

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication, QWidget

from pentogame.ui.widgets.logo import app_icon
from pentogame.ui.widgets.theme import follow_system_theme


def run_window(make_window: Callable[[], QWidget]) -> int:
    """Show the window until it closes. Ctrl+C and SIGTERM close it as its own button does."""
    # Painting gives up the interpreter many times, and by default waits 5 ms to get it back.
    # Windows waits in whole milliseconds, so with less than one a waiting thread would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)
    app = QApplication.instance() or QApplication(["pentogame"])
    assert isinstance(app, QApplication)
    app.setWindowIcon(app_icon())
    follow_system_theme(app)

    # Python's handlers cannot run while Qt sleeps, so signals arrive through a socket instead.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    earlier_socket = signal.set_wakeup_fd(writer.fileno())
    earlier_handlers = {
        number: signal.signal(number, lambda *_: None) for number in (signal.SIGINT, signal.SIGTERM)
    }
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
    try:
        window = make_window()
        notifier.activated.connect(lambda: (reader.recv(64), window.close()))
        app.aboutToQuit.connect(window.close)  # a logout may not ask a window, or a hidden one
        window.show()
        gc.freeze()  # a full collection would stall the window to go over all that is imported
        return app.exec()
    finally:
        gc.unfreeze()
        notifier.setEnabled(False)
        signal.set_wakeup_fd(earlier_socket)
        for number, handler in earlier_handlers.items():
            signal.signal(number, handler)
        reader.close()
        writer.close()
