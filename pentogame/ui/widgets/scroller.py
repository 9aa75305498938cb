"""Scrolls what a small display has no room for."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QApplication, QLayout, QScrollArea, QWidget

from pentogame.ui.widgets.parts import set_tone

_FOCUS_MARGIN = 80  # pixels kept in view, for a control's name above it and its explanation below


class _Page(QWidget):
    def heightForWidth(self, width: int) -> int:
        """The least height that the content needs. Qt would scroll for its preferred height."""
        layout = self.layout()
        return layout.totalMinimumHeightForWidth(width) if layout else -1


class Scroller(QScrollArea):
    """A scroll area that keeps the focused control in view, wherever the focus came from."""

    def __init__(self, content: QLayout, name: str = "") -> None:
        """Give a `name` if the content is text to read: while it overflows, Tab stops here."""
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fill(content)
        if name:
            for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
                bar.rangeChanged.connect(self._offer_focus)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._scroll_to_focus)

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
        overflows = self.verticalScrollBar().maximum() or self.horizontalScrollBar().maximum()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if overflows else Qt.FocusPolicy.NoFocus)

    def _scroll_to_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and self._page.isAncestorOf(focused):
            self.ensureWidgetVisible(focused, 0, _FOCUS_MARGIN)
