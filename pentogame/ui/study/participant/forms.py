"""The two pages on which the participant has the keyboard: consent and the questionnaire."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QAbstractButton, QPlainTextEdit, QStackedWidget, QWidget

from pentogame.game.events import Stage
from pentogame.session import commands
from pentogame.study.design import Question, Texts
from pentogame.ui.study.participant.reading import reading_column
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.painting import round_pen
from pentogame.ui.widgets.parts import Button, Label
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.widgets.theme import LIGHT

_TYPING_PAUSE_MS = 500


class ChoiceButton(QAbstractButton):
    """A large check box, or with `exclusive` a radio button, whose text wraps."""

    def __init__(self, text: str, *, exclusive: bool = False) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setAutoExclusive(exclusive)
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        layout = row(Label(text.strip(), wrap=True))
        layout.setContentsMargins(64, 12, 16, 12)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        on = self.isChecked()
        centre = QPointF(32, self.height() / 2)
        if self.hasFocus():
            edge = LIGHT.text
        elif on:
            edge = LIGHT.accent
        else:
            edge = LIGHT.edge
        radius = 13 if self.autoExclusive() else 5
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(round_pen(QColor(edge), 2 if self.hasFocus() else 1))
            painter.setBrush(QColor(LIGHT.accent_wash if on else LIGHT.card))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 12, 12)
            painter.setPen(round_pen(QColor(LIGHT.accent if on else LIGHT.muted), 2))
            painter.setBrush(QColor(LIGHT.accent if on else LIGHT.card))
            box = QRectF(centre - QPointF(13, 13), centre + QPointF(13, 13))
            painter.drawRoundedRect(box, radius, radius)
            painter.setPen(round_pen(QColor(LIGHT.card), 3))
            painter.drawPolyline([centre + QPointF(x, y) for x, y in ((-6, 0), (-2, 5), (6, -5))])


class ConsentForm(QWidget):
    def __init__(
        self, texts: Texts, labels: Mapping[str, str], send: Callable[[commands.Command], object]
    ) -> None:
        super().__init__()
        self.research = ChoiceButton(texts.consent_research)
        self.audio = ChoiceButton(texts.consent_audio)
        self.go_on = Button("", self._submit, "primary")
        self._labels = labels
        self._send = send
        self.research.toggled.connect(self._name_the_button)
        self._name_the_button()
        text = Scroller(
            column(Label(texts.consent.strip(), wrap=True), STRETCH), labels["consent_title"]
        )
        choices = column(self.research, self.audio, gap=8)
        title = Label(labels["consent_title"], "display", wrap=True)
        self.setLayout(reading_column(title, text, choices, row(STRETCH, self.go_on), grow=1))
        self.setFocusProxy(text)

    def _name_the_button(self) -> None:
        """Going on with no tick ends the session, so the button says that it declines."""
        self.go_on.setText(self._labels["next" if self.research.isChecked() else "decline"])

    def _submit(self) -> None:
        agreed = self.research.isChecked()
        shared = self.audio.isChecked()
        self._send(commands.Consent(research=agreed, share_audio=shared))


class QuestionPage(QWidget):
    def __init__(
        self, question: Question, given: str, send: Callable[[commands.Command], object]
    ) -> None:
        super().__init__()
        self._id = question.id
        self._sent = given
        self._send = send
        self.choices = {text: ChoiceButton(text, exclusive=True) for text in question.choices}
        self.typed: QPlainTextEdit | None = None
        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing_pause.timeout.connect(self.send_answer)
        for text, choice in self.choices.items():
            choice.setChecked(text == given)
            choice.toggled.connect(self.send_answer)
        if not self.choices:
            self.typed = QPlainTextEdit(given)
            self.typed.setTabChangesFocus(True)
            self.typed.setAccessibleName(question.text)
            self.typed.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
            self.typed.textChanged.connect(self._edited)
        answers = self.typed or column(*self.choices.values(), gap=8)
        asked = Label(question.text.strip(), "display", wrap=True)
        area = Scroller(column(asked, answers, STRETCH, gap=24), question.text)
        self.setLayout(column(area))
        self.setFocusProxy(self.typed or area)

    def send_answer(self) -> None:
        chosen = (text for text, choice in self.choices.items() if choice.isChecked())
        answer = self.typed.toPlainText() if self.typed else next(chosen, self._sent)
        if answer != self._sent:
            self._sent = answer
            self._send(commands.AnswerQuestion(question=self._id, answer=answer))

    def hideEvent(self, event: QHideEvent) -> None:
        self.send_answer()

    def _edited(self) -> None:
        assert self.typed
        text = self.typed.toPlainText()
        if len(text) > commands.MAX_TEXT:
            self.typed.setPlainText(text[: commands.MAX_TEXT])
            self.typed.moveCursor(QTextCursor.MoveOperation.End)
        self._typing_pause.start()


class Questionnaire(QWidget):
    """Shows one question at a time. Any may be left unanswered."""

    def __init__(
        self,
        questions: Sequence[Question],
        given: Mapping[str, str],
        labels: Mapping[str, str],
        send: Callable[[commands.Command], object],
        stage: Stage = "questionnaire",
    ) -> None:
        super().__init__()
        self._stage = stage
        self.pages = [QuestionPage(each, given.get(each.id, ""), send) for each in questions]
        self._stack = QStackedWidget()
        self._count = Label(role="muted")
        self._title = labels["question"]
        self._send = send
        self.back = Button(labels["back"], lambda: self._turn(-1))
        self.go_on = Button(labels["next"], lambda: self._turn(1), "primary")
        for page in self.pages:
            self._stack.addWidget(page)
        buttons = row(self.back, STRETCH, self.go_on)
        self.setLayout(reading_column(self._count, self._stack, buttons, grow=1))
        self._turn(0)

    def send_answers(self) -> None:
        for page in self.pages:
            page.send_answer()

    def _turn(self, step: int) -> None:
        self.send_answers()
        index = self._stack.currentIndex() + step
        if index == len(self.pages):
            self._send(commands.Leave(stage=self._stage))
            return
        self._stack.setCurrentIndex(index)
        self._count.setText(self._title.format(number=index + 1, total=len(self.pages)))
        self.setFocusProxy(self.pages[index])
        self.setFocus()
        self.back.setVisible(index > 0)
