"""The fields in which a "what if" is chosen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from pentogame.records.log import Log
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.session.replay.what_if.models import logged_resolver
from pentogame.session.replay.what_if.run import Choices
from pentogame.ui.replay.fields import ModelField, named
from pentogame.ui.widgets.controls import Dropdown

_DECIDERS = {"highlight": "Highlight", "max": "Max", "adaptive": "Adaptive", "n-best": "N-best"}
_ADAPTATION = {"": "As logged", "on": "On", "off": "Off"}
_WORDS = {"": "As logged", "moonshine": "Moonshine", "vosk": "Vosk"}


class ChoiceFields(QWidget):
    def __init__(self, button: QWidget) -> None:
        super().__init__()
        self.resolver, self.decider = Dropdown("Resolver"), Dropdown("Decider")
        self.adapt, self.words = Dropdown("Adaptation"), Dropdown("Recogniser")
        self.model = ModelField()
        controls = self.resolver, self.model, self.adapt, self.decider, self.words
        self._fields = [named(control) for control in controls]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, cell in enumerate((*self._fields, button)):
            grid.addWidget(cell, *divmod(place, 3), Qt.AlignmentFlag.AlignBottom)
            grid.setColumnStretch(place % 3, 1)

    def lock(self, locked: bool) -> None:
        for field in self._fields:
            field.setEnabled(not locked)

    def suit(self, log: Log) -> None:
        """Start from what the session was played with."""
        self.resolver.offer({name: name for name in RESOLVER_NAMES}, logged_resolver(log))
        self.decider.offer(_DECIDERS, "highlight")
        self.adapt.offer(_ADAPTATION, "")
        self.words.offer(_WORDS if log.state.audio else {"": "No audio"}, "")
        self.words.setEnabled(bool(log.state.audio))

    @property
    def choices(self) -> Choices:
        adapt = self.adapt.key == "on" if self.adapt.key else None
        engine = self.words.key or None
        return Choices(self.resolver.key, self.decider.key, self.model.folder, adapt, engine)
