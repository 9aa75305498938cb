"""Scrolls what a small display has no room for."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLayout, QScrollArea, QWidget

_AROUND = 80  # a control's name above it, or the lines that explain it below


class Scroller(QScrollArea):
    """It keeps the focused control in view, also when the focus comes from outside."""

    def __init__(self, content: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self._page = QWidget()
        self._page.setLayout(content)
        self.setWidget(self._page)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def _follow(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and self._page.isAncestorOf(focused):
            self.ensureWidgetVisible(focused, 0, _AROUND)
