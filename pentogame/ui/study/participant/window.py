"""The participant's window. It shows nothing that a computer alone would not show."""

import sys
from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QResizeEvent, QScreen, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from pentogame.game.state import GameState
from pentogame.session.protocol import Exchange, Mirror
from pentogame.study.design import Study
from pentogame.study.texts import instructions
from pentogame.ui.study.displays import move_pointer_to
from pentogame.ui.study.participant.forms import ConsentForm, Questionnaire
from pentogame.ui.study.participant.pair_view import PairView
from pentogame.ui.study.participant.reading import Passage, participants_style, type_size
from pentogame.ui.study.participant.trial_view import TrialView

CHORD = "Ctrl+Shift+W"
"""The keys with which the experimenter takes back the keyboard and pointer."""
REFRESH_MS = 20
"""How often this window and the console refresh their mirrors."""


class ParticipantWindow(QStackedWidget):
    """The participant's view. Its mirror holds only what the participant may know."""

    chord_pressed = Signal()
    quit_asked = Signal()
    """Emitted when the system wants the program to end, as when someone logs out."""

    def __init__(self, study: Study, labels: Mapping[str, str], exchange: Exchange) -> None:
        super().__init__()
        self.mirror = Mirror(exchange)
        self.has_input = False
        self._study = study
        self._labels = labels
        self._shown: GameState | None = None
        self._dismissed = False
        self._type_size = 0
        self.passage = Passage()
        self.passage.setContentsMargins(24, 0, 24, 0)
        self.trial = TrialView(
            labels, study.practice_count, self.mirror.send, self.mirror.session_time
        )
        self.pair = PairView(
            labels, study.practice_count, self.mirror.send, self.mirror.session_time
        )
        self.consent = ConsentForm(study.texts, labels, self.mirror.send)
        self.questionnaire: Questionnaire | None = None
        self.block_questions: Questionnaire | None = None
        self._questioned_block: int | None = None
        for page in (self.passage, self.trial, self.pair, self.consent):
            self.addWidget(page)
        self.setWindowTitle(labels["title"])
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self.setCursor(Qt.CursorShape.BlankCursor)
        chord = QShortcut(QKeySequence(CHORD), self, autoRepeat=False)
        chord.activated.connect(self._take_back)
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self.ask_to_wait()

    def place(self, screen: QScreen | None) -> None:
        """Fill `screen`, or show as an ordinary window if it is None."""
        if screen is None:
            self.showNormal()
            self._keep_frame_off_full_screen()
            self.resize(self.screen().availableSize() * 0.6)
        else:
            self.setScreen(screen)
            self.setGeometry(screen.geometry())
            self.setWindowState(Qt.WindowState.WindowFullScreen)
            self.show()  # showFullScreen would also ask for the keyboard

    def give_input(self, on: bool) -> None:
        if on == self.has_input:
            return
        self.has_input = on
        self._keep_frame_off_full_screen()
        # Set the flag on the native window, since changing a widget's flags hides it for a moment.
        self.windowHandle().setFlag(Qt.WindowType.WindowDoesNotAcceptFocus, not on)
        self.setCursor(Qt.CursorShape.ArrowCursor if on else Qt.CursorShape.BlankCursor)
        self._show(self.mirror.state)
        if on:
            self.take_keyboard()

    def take_keyboard(self) -> None:
        self.raise_()
        self.activateWindow()
        move_pointer_to(self)

    def refresh(self) -> None:
        self.mirror.refresh()
        if self.mirror.is_open and self.mirror.state is not self._shown:
            self._show(self.mirror.state)

    def ask_to_wait(self) -> None:
        self._say("", self._labels["wait"])

    def detach(self) -> None:
        """Stop following the session, which is over or has failed.

        The window stays, so that the participant never sees the desktop.
        """
        self._timer.stop()
        self.mirror.refresh()
        self.give_input(False)
        self._show(self.mirror.state)
        if self.mirror.state.study.stage != "summary":
            self.ask_to_wait()

    def dismiss(self) -> None:
        self._timer.stop()
        self._dismissed = True
        self.close()

    def send_answers(self) -> None:
        page = self.currentWidget()
        if isinstance(page, Questionnaire):
            page.send_answers()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Ignore the participant's attempts to close, such as Alt+F4. Qt calls them spontaneous."""
        if event.spontaneous() and not self._dismissed:
            event.ignore()
        elif not self._dismissed:
            self.quit_asked.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = type_size(self)
        if size != self._type_size:
            self._type_size = size
            self.setStyleSheet(participants_style(size))

    def _keep_frame_off_full_screen(self) -> None:
        """On Windows, any change of flags rebuilds the frame from them, even in full screen."""
        if sys.platform == "win32":
            self.windowHandle().setFlag(Qt.WindowType.FramelessWindowHint, self.isFullScreen())

    def _take_back(self) -> None:
        if self.has_input:
            self.send_answers()
            self.chord_pressed.emit()

    def _show(self, state: GameState) -> None:
        self._shown = state
        texts = self._study.texts
        labels = self._labels
        said = f"\n\n{state.study.prompt.text}" if state.study.prompt else ""
        match state.study.stage:
            case "consent" if state.study.consent:
                self._say(labels["thanks"], labels["pair_wait"])
            case "questionnaire" | "block-questions" if state.study.finished:
                self._say(labels["thanks"], labels["pair_wait"])
            case "consent" if self.has_input:
                self._turn_to(self.consent)
            case "after-consent" | "after-block-questions":
                self._say(labels["thanks"], labels["hand_back"])
            case "sound-check":
                self._say(labels["sound_check_title"], texts.sound_check.strip() + said)
            case "instructions":
                text = instructions(self._study, bool(state.session and state.session.swap_roles))
                self._say(labels["instructions_title"], text + said)
            case "break":
                self._say(labels["break_title"], texts.after_practice.strip() + said)
            case "block-break":
                self._say(labels["break_title"], texts.between_blocks + said)
            case "new-partner":
                text = texts.new_partner.replace("{partner}", state.study.partner or "")
                self._say(labels["partner_title"], text + said)
            case "block-instructions":
                text = self._study.block_entry(state.study.entry).instructions or ""
                self._say(labels["instructions_title"], text + said)
            case "block-questions" if self.has_input:
                self._turn_to(self._block_questions(state))
            case "trials" if state.paused:
                self._say(labels["paused"], labels["wait"] + said)
            case "trials" if state.round and state.round.outcome != "interrupted":
                view = self.pair if state.round.pairing else self.trial
                view.show_state(state)
                self._turn_to(view)
            case "questionnaire" if self.has_input:
                self._turn_to(self.questionnaire or self._make_questionnaire(state))
            case "debrief":
                self._say("", f"{texts.debrief.strip()}\n\n{labels['hand_back']}")
            case "summary":
                self._say(labels["thanks"])
            case _:
                self.ask_to_wait()

    def _make_questionnaire(self, state: GameState) -> Questionnaire:
        questions = self._study.questionnaire
        given = state.study.answers
        self.questionnaire = Questionnaire(questions, given, self._labels, self.mirror.send)
        self.addWidget(self.questionnaire)
        return self.questionnaire

    def _block_questions(self, state: GameState) -> Questionnaire:
        block = state.study.block
        if self.block_questions is None or block != self._questioned_block:
            questions = self._study.block_entry(state.study.entry).questions
            answers = state.study.block_answers.items()
            given = {question: answer for (asked, question), answer in answers if asked == block}
            self.block_questions = Questionnaire(
                questions, given, self._labels, self.mirror.send, "block-questions"
            )
            self._questioned_block = block
            self.addWidget(self.block_questions)
        return self.block_questions

    def _say(self, title: str, text: str = "") -> None:
        self.passage.show_text(title, text)
        self._turn_to(self.passage)

    def _turn_to(self, page: QWidget) -> None:
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            page.setFocus()
