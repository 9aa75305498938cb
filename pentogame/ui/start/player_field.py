"""The field for the player's name, which may be new, known or empty."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from pentogame.session.play.profiles import forget_player, list_players
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.parts import ConfirmButton, field
from pentogame.ui.worker import Worker


class PlayerField(QWidget):
    failed = Signal(str)
    changed = Signal()
    """The name is another, or its player has been forgotten."""

    def __init__(self, name: str | None, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self.known: list[str] = []
        self.names = Dropdown("Player")
        self.names.setEditable(True)
        self.names.setInsertPolicy(Dropdown.InsertPolicy.NoInsert)
        self.names.setCompleter(None)  # type: ignore[arg-type]  # or Ann would play as Anna
        self._show_placeholder()
        self.names.setEditText(name or "")
        self.forget = ConfirmButton("Forget this player", "Really forget?", self._forget)
        self.setLayout(field("Player", self.names, self.forget))
        self.names.editTextChanged.connect(self._offer_forgetting)
        self.names.editTextChanged.connect(self.changed)
        self._offer_forgetting()

    @property
    def name(self) -> str | None:
        return " ".join(self.names.currentText().split()) or None

    def showEvent(self, event: QShowEvent) -> None:
        self._worker.run(list_players, self._offer, self.failed.emit)

    def _offer(self, players: list[str]) -> None:
        if players != self.known:
            self.known = players
            typed = self.names.currentText()
            self.names.clear()
            self.names.addItems(players)
            self.names.setCurrentIndex(self.names.findText(typed))
            self.names.setEditText(typed)
            self._show_placeholder()
            self._offer_forgetting()

    def _show_placeholder(self) -> None:
        """Only hint at giving a name.

        If the last name were filled in, the next person would teach their words to that profile.
        """
        if box := self.names.lineEdit():
            box.setPlaceholderText(
                "Guest. Played before? Choose your name"
                if self.known
                else "Guest. Give a name to keep your words and bests"
            )

    def _offer_forgetting(self) -> None:
        self.forget.withdraw()  # the question was about another name
        self.forget.setVisible((self.name or "").casefold() in map(str.casefold, self.known))

    def _forget(self) -> None:
        if name := self.name:
            self._worker.run(
                lambda: forget_player(name), lambda _: self.changed.emit(), self.failed.emit
            )
            self._worker.run(list_players, self._offer, self.failed.emit)
