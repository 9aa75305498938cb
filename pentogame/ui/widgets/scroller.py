"""Scrolls what a small display has no room for."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QApplication, QLayout, QScrollArea, QWidget

from pentogame.ui.widgets.parts import set_tone

_AROUND = 80  # a control's name above it, or the lines that explain it below


class _Page(QWidget):
    def heightForWidth(self, width: int) -> int:
        """The least that it needs. Qt would scroll for as much as it likes to have."""
        layout = self.layout()
        return layout.totalMinimumHeightForWidth(width) if layout else -1


class Scroller(QScrollArea):
    """It keeps the focused control in view, also when the focus comes from outside."""

    def __init__(self, content: QLayout, name: str = "") -> None:
        """Name one that holds things to read: while they overflow, Tab stops there to scroll."""
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fill(content)
        if name:
            for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
                bar.rangeChanged.connect(self._offer_focus)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def fill(self, content: QLayout) -> None:
        self._page = _Page()
        self._page.setLayout(content)
        self.setWidget(self._page)
        self._page.setAutoFillBackground(False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._tint_bars("accent")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._tint_bars("")

    def _tint_bars(self, tone: str) -> None:
        set_tone(self.verticalScrollBar(), tone)
        set_tone(self.horizontalScrollBar(), tone)

    def _offer_focus(self) -> None:
        hidden = self.verticalScrollBar().maximum() or self.horizontalScrollBar().maximum()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if hidden else Qt.FocusPolicy.NoFocus)

    def _follow(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and self._page.isAncestorOf(focused):
            self.ensureWidgetVisible(focused, 0, _AROUND)
