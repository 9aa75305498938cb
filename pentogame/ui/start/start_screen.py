"""The choices before a game, and the ways to a study and to replay. Enter is enough to play."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from pentogame.errors import InputError
from pentogame.game.challenge import LIVES
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.scene.boards import BOARDS
from pentogame.scene.figures import FIGURES_BOARD, Figures, read_figures
from pentogame.session.play.bests import BestKeeper, Bests
from pentogame.session.play.boards import model_boards
from pentogame.session.play.setup import GameSetup
from pentogame.ui.start.board_chooser import BoardChooser
from pentogame.ui.start.entrance import Entrance
from pentogame.ui.start.player_field import PlayerField
from pentogame.ui.start.voice_setup import VoiceSetup
from pentogame.ui.widgets.board.figures import register_figures
from pentogame.ui.widgets.controls import Dropdown, Options, Switch
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import Banner, Button, Card, ElidedLabel, Label, field
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.widgets.theme import GAP, MARGIN
from pentogame.ui.worker import Worker

LANGUAGES = {"en": "English", "de": "Deutsch"}
_ROUNDS = {5, 10, 20, 30, 50, 100}
_RESOLVERS = {"default": "Default", "bayes": "Bayesian (2009)", "wac": "Words as classifiers"}
_RULES = (
    "In each round one piece is marked. Describe it in your own words, such as “the red cross at "
    "the top left”. When you pause, the computer picks a piece, or asks if it is unsure."
)
_RULES_IN_TURNS = (
    "When a piece is marked, describe it in your own words, and the computer picks. In every "
    "second round the computer describes a piece, and you click it."
)
_RULES_OF_THE_CHALLENGE = (
    f"Describe each marked piece before the clock runs out. The boards grow harder until your "
    f"{LIVES} lives are gone. Few words, names of your own and streaks earn more."
)
_RULES_WITH_NAMES = (
    "In each round one picture is marked. Say what it shows, or where it is. When you pause, the "
    "computer picks a picture, or asks if it is unsure."
)
_RULES_WITHOUT_NAMES = (
    "This folder has no names.csv, so the computer knows none of the pictures yet. Say what the "
    "marked one shows and where it is, and it learns your word for it."
)
_OWN_PICTURES = "Play with your own"
_MODES = {"free": "Free play", "challenge": "Challenge"}


def _language_name(code: str) -> str:
    language = QLocale(code).language()
    known = language != QLocale.Language.C
    return LANGUAGES.get(code, QLocale.languageToString(language) if known else code)


class StartScreen(QWidget):
    started = Signal(object)
    """Carries the chosen GameSetup."""
    study_wanted = Signal()
    join_wanted = Signal()
    replay_wanted = Signal()

    def __init__(self, setup: GameSetup, worker: Worker, bests: BestKeeper) -> None:
        super().__init__()
        self._given = setup
        self._worker = worker
        self._bests = bests
        self._figures = setup.figures
        self.banner = Banner()
        try:
            boards, figures = model_boards(setup.model, setup.figures)
        except InputError:  # starting the game names the cause
            boards = BOARDS
            figures = None
        if figures:
            register_figures(figures)
        self.boards = BoardChooser(boards, setup.board)
        own = {setup.language: _language_name(setup.language)}
        self.language = Options(own if setup.model else LANGUAGES, setup.language)
        self.player = PlayerField(setup.player, worker)
        file = {"file": "Sound file"} if isinstance(setup.input, Path) else {}
        chosen = "file" if isinstance(setup.input, Path) else setup.input
        self.input = Options({"mic": "Voice", "typed": "Typing", **file}, chosen)
        self.voice = VoiceSetup(setup, worker)
        self.rounds = Dropdown("Rounds")
        self.resolver = Dropdown("Resolver")
        counts = map(str, sorted(_ROUNDS | {setup.rounds}))
        self.rounds.offer({count: count for count in counts}, str(setup.rounds))
        resolvers = {name: _RESOLVERS.get(name, name) for name in RESOLVER_NAMES}
        self.resolver.offer(resolvers, setup.resolver)
        self.adapt = Switch("Learn my words", setup.adapt)
        self.record_audio = Switch("Record audio", setup.record_audio)
        self.swap_roles = Switch("Take turns with the computer", setup.swap_roles)
        self.speak = Switch("Speak aloud", setup.speak)
        self.speak.setToolTip("The game says its questions and descriptions aloud.")
        self.mode = Options(_MODES, "challenge" if setup.challenge else "free")
        self.best = ElidedLabel()
        if setup.model:
            self.mode.setToolTip("The challenge needs the shipped models.")
        self.rules = Label(role="muted", wrap=True)
        self.study = Entrance(
            "Run a study", "With a wizard, or in pairs", "Ctrl+T", self.study_wanted.emit
        )
        self.join = Entrance(
            "Join a study", "That another computer hosts", "Ctrl+J", self.join_wanted.emit
        )
        self.replay = Entrance("Replay", "Watch a session again", "Ctrl+R", self.replay_wanted.emit)
        self.pictures = Entrance("Pictures", _OWN_PICTURES, "Ctrl+O", self._ask_for_pictures)
        if setup.model:
            self.pictures.hide()
        self.start = Button("Start the game", self._start, "primary", "Enter")
        self.start.setStyleSheet("min-height: 30px; font-size: 16px")
        self._lay_out()
        self.language.changed.connect(self._update_voice)
        self.input.changed.connect(self._update_voice)
        self.player.failed.connect(self.banner.announce)
        self.swap_roles.toggled.connect(self._update_rules)
        self.mode.changed.connect(self._update_rules)
        self.player.changed.connect(self._look_up_best)
        self.boards.changed.connect(self._look_up_best)
        self.boards.changed.connect(self._update_rules)
        self._update_voice()
        self._update_rules()

    def _lay_out(self) -> None:
        game = row(field("Rounds", self.rounds), field("Resolver", self.resolver))
        game.setStretch(0, 1)
        game.setStretch(1, 1)
        talk = row(field("Language", self.language), field("Play by", self.input))
        talk.setStretch(0, 2)
        talk.setStretch(1, len(self.input.buttons))
        left = column(self.adapt, self.speak, gap=2)
        right = column(self.record_audio, self.swap_roles, gap=2)
        switches = row(left, right, STRETCH, gap=8)
        form = column(self.player, talk, self.voice, game, switches, STRETCH, gap=8)
        mode = column(self.mode, self.rules, self.best, gap=6)
        choices = Card(column(Scroller(form), mode, self.start, grow=0))
        choices.setMinimumWidth(460)
        tagline = Label("Describe a piece, and watch it being found.", "muted")
        if model := self._given.model:
            tagline = Label(f"Playing with the model “{model.name[:40]}”", "muted")
        top = row(Logo(52), column(Label("pentogame", "display"), tagline, gap=0), gap=14, grow=1)
        entrances = column(
            row(self.pictures, self.study, gap=GAP - 2),
            row(self.replay, self.join, gap=GAP - 2),
            gap=GAP - 2,
        )
        body = row(column(top, self.boards, entrances, gap=GAP + 4, grow=1), choices, gap=GAP + 4)
        body.setStretch(0, 8)
        body.setStretch(1, 7)
        page = column(self.banner, body, grow=1)
        page.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(page)
        self.setTabOrder(self.start, self.pictures)
        self.setTabOrder(self.pictures, self.study)
        self.setTabOrder(self.study, self.replay)
        self.setTabOrder(self.replay, self.join)

    @property
    def setup(self) -> GameSetup:
        """The setup that was given, changed by the choices on this screen."""
        source = self._given.input
        if self.input.key == "mic":
            source = "mic"
        elif self.input.key == "typed":
            source = "typed"
        pictures = self._chosen_pictures
        return replace(
            self._given,
            board=self.boards.key,
            language=self.language.key,
            player=self.player.name,
            rounds=int(self.rounds.key),
            input=source,
            microphone=self.voice.microphone.name,
            engine=self.voice.recogniser.engine,
            speech_model=self.voice.recogniser.model_folder,
            resolver="default" if pictures else self.resolver.key,
            adapt=self.adapt.isChecked(),
            record_audio=self.record_audio.isChecked(),
            swap_roles=self.swap_roles.isChecked() and not self._challenge and not pictures,
            challenge=self._challenge,
            speak=self.speak.isChecked(),
            figures=pictures,
        )

    @property
    def _challenge(self) -> bool:
        return self.mode.key == "challenge" and not self._chosen_pictures

    @property
    def _chosen_pictures(self) -> Figures | None:
        return self._figures if self.boards.key == FIGURES_BOARD else None

    def open_pictures(self, folder: Path) -> None:
        """Add their board and choose it. Photographs take long, so they get a thread."""
        self.banner.hide()
        self.pictures.setEnabled(False)
        self.pictures.about.setText("Reading them…")
        reader = Worker(self)

        def finish() -> None:
            reader.finish(patience=0)
            self.pictures.setEnabled(True)
            self.pictures.about.setText(_OWN_PICTURES)

        def offer(figures: Figures) -> None:
            finish()
            register_figures(figures)
            self._figures = figures
            self.boards.offer(model_boards(None, figures)[0], FIGURES_BOARD)
            if self.isVisible():
                self.start.setFocus()

        def refuse(message: str) -> None:
            finish()
            self.banner.announce(message)

        reader.run(lambda: read_figures(folder), offer, refuse)

    def _ask_for_pictures(self) -> None:
        dialog = QFileDialog(self, "Choose a folder of pictures")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(lambda folder: self.open_pictures(Path(folder)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def showEvent(self, event: QShowEvent) -> None:
        self._look_up_best()
        if not event.spontaneous():
            self.start.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._start()
        else:
            super().keyPressEvent(event)

    def _start(self) -> None:
        if self.isVisible():
            self.started.emit(self.setup)

    def _update_rules(self) -> None:
        rules = _RULES_IN_TURNS if self.swap_roles.isChecked() else _RULES
        pictures = self._chosen_pictures
        if pictures:
            rules = _RULES_WITH_NAMES if pictures.aliases else _RULES_WITHOUT_NAMES
            self.mode.buttons["free"].setChecked(True)
        self.mode.buttons["challenge"].setEnabled(not pictures and not self._given.model)
        self.best.setHidden(bool(pictures or self._given.model))
        self.resolver.setEnabled(not pictures)
        self.rules.setText(_RULES_OF_THE_CHALLENGE if self._challenge else rules)
        self.start.setText("Start the challenge" if self._challenge else "Start the game")
        self.rounds.setEnabled(not self._challenge)
        self.swap_roles.setEnabled(not self._challenge and not pictures)

    def _look_up_best(self) -> None:
        look_up = partial(self._bests.bests_of, self.player.name)
        self._worker.run(look_up, self._show_best, self.best.setText)

    def _show_best(self, bests: Bests) -> None:
        """Of both ways, since a player who chooses the voice may have to type."""
        on_board = bests.boards.get(self.boards.key, {})
        figures = ", ".join(f"{best.points:,} {way}" for way, best in sorted(on_board.items()))
        self.best.setText(f"Your best challenge on this board: {figures or 'none yet'}")

    def _update_voice(self) -> None:
        self.voice.use(self.language.key, self.input.key)
        self.record_audio.setEnabled(self.input.key != "typed")
