"""The player's own words, each with the piece that it has come to mean."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeySequence, QPainter, QPixmap, QShortcut
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from pentogame.scene.pieces import Piece
from pentogame.session.protocol import LearntWord
from pentogame.ui.widgets.board.pieces import paint_thumbnail
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.parts import Button, Card, ConfirmButton, Label, plain_tooltip

_THUMBNAIL = 36


class LearntPanel(Card):
    forgot = Signal(object)
    """Carries the word to forget, or None for all words."""

    def __init__(self) -> None:
        super().__init__()
        self._learnt: Sequence[LearntWord] | None = None
        self._may_forget = True
        self.words = QListWidget()
        self.words.setAccessibleName("Learnt words")
        self.words.setFlow(QListView.Flow.LeftToRight)
        self.words.setWrapping(True)
        self.words.setResizeMode(QListView.ResizeMode.Adjust)
        self.words.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.words.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        self.words.setSpacing(1)
        self.words.setMinimumHeight(_THUMBNAIL + 10)
        self.hint = Label(role="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.forget_word = Button("Forget", self._forget_word, "quiet", "Forget this word (Delete)")
        self.forget_all = ConfirmButton("Forget all", "Really all?", lambda: self.forgot.emit(None))
        heading = Label("What it has learnt", "heading")
        heading.setMinimumHeight(26)
        top = row(heading, STRETCH, self.forget_word, self.forget_all, gap=0)
        content = column(top, self.words, self.hint, gap=4, grow=1)
        content.setStretch(2, 1)
        self.fill(content)
        self.words.itemSelectionChanged.connect(self._offer_forgetting)
        delete = QShortcut(QKeySequence(QKeySequence.StandardKey.Delete), self.words)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        delete.activated.connect(self._forget_word)
        self.show_words(())

    def show_words(self, learnt: Sequence[LearntWord]) -> None:
        if learnt == self._learnt:
            return
        self._learnt = learnt
        chosen = self._chosen_word()
        self.words.clear()
        # The names of one piece stand together.
        pieces = list(dict.fromkeys((entry.piece.shape, entry.piece.color) for entry in learnt))
        by_piece = sorted(
            learnt, key=lambda entry: pieces.index((entry.piece.shape, entry.piece.color))
        )
        for entry in by_piece:
            icon = _thumbnail(entry.family, entry.piece, self.devicePixelRatioF())
            item = QListWidgetItem(icon, entry.word, self.words)
            rounds = "1 round" if entry.uses == 1 else f"{entry.uses} rounds"
            item.setToolTip(plain_tooltip(f"You said “{entry.word}” in {rounds}"))
            if entry.word == chosen:
                self.words.setCurrentItem(item)
        self.words.setVisible(bool(learnt))
        self.hint.setVisible(not learnt)
        self._offer_forgetting()

    def allow_forgetting(self, allowed: bool) -> None:
        self._may_forget = allowed
        self._offer_forgetting()

    def _chosen_word(self) -> str | None:
        return next((item.text() for item in self.words.selectedItems()), None)

    def _offer_forgetting(self) -> None:
        self.forget_word.setVisible(self._may_forget and self._chosen_word() is not None)
        self.forget_all.setVisible(self._may_forget and bool(self._learnt))

    def _forget_word(self) -> None:
        if self._may_forget and (word := self._chosen_word()):
            self.forgot.emit(word)


@lru_cache(maxsize=256)
def _thumbnail(family: str, piece: Piece, scale: float) -> QIcon:
    pixmap = QPixmap(QSize(_THUMBNAIL, _THUMBNAIL) * scale)
    pixmap.setDevicePixelRatio(scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_thumbnail(painter, QRectF(0, 0, _THUMBNAIL, _THUMBNAIL), family, piece)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt tints the piece
    return icon
