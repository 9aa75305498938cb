"""The participant's board. In a listening trial it reports when things really happened on it."""

import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QCursor, QInputEvent, QMouseEvent, QPainter, QPaintEvent, QShowEvent

from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.session.commands import MAX_SAMPLES, Command, Pick, ReportPointer, ReportShown
from pentogame.ui.widgets.board.figures import still_preparing
from pentogame.ui.widgets.board.picking import PickingBoard
from pentogame.ui.widgets.board.picture import paint_paper, playing_area
from pentogame.ui.widgets.board.pieces import INK
from pentogame.ui.widgets.painting import round_pen

_SAMPLES_PER_SECOND = 100
_POINTER_REPORT_MS = 200
_CROSS_ARM = 0.025  # of the board's side
_REMEMBERED_SECONDS = 10.0
_LONGEST_WAIT_SECONDS = 2.0
_INPUTS = (
    QEvent.Type.MouseMove,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.KeyPress,
)


class InputClock:
    """Puts the system's time stamps of input events on `time.perf_counter`.

    Their clock's origin is unknown. The recent event that waited least in the queue shows it best.
    """

    def __init__(self) -> None:
        self._recent: deque[tuple[float, float]] = deque()
        """Arrivals, each with how far it was ahead of its stamp. Both rise along the queue."""

    def moment_of(self, stamp_ms: int, arrival: float) -> float:
        if not stamp_ms:
            return arrival
        ahead = arrival - stamp_ms / 1000
        recent = self._recent
        while recent and arrival - recent[0][0] > _REMEMBERED_SECONDS:
            recent.popleft()
        if recent and ahead - recent[0][1] > _LONGEST_WAIT_SECONDS:
            recent.clear()  # the stamps have wrapped around, or come from another clock
        while recent and recent[-1][1] >= ahead:
            recent.pop()
        recent.append((arrival, ahead))
        return stamp_ms / 1000 + recent[0][1]


class TimedBoard(PickingBoard):
    def __init__(
        self, send: Callable[[Command], object], session_time: Callable[[float], float]
    ) -> None:
        """`session_time` turns a reading of `time.perf_counter` into the session's time."""
        super().__init__()
        self.fixating = False
        """A cross stands in place of the pieces."""
        self._send = send
        self._session_time = session_time
        self._trial: Round | None = None
        """The listening trial that is under way."""
        self._reported: set[ev.Presentable] = set()
        self._input_clock = InputClock()
        self._latest_input: tuple[float, tuple[float, float] | None] | None = None
        self._samples: list[ev.PointerSample] = []
        self._fixation_timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._fixation_timer.timeout.connect(self._end_fixation)
        self._pointer_timer = QTimer(self, singleShot=True, interval=_POINTER_REPORT_MS)
        self._pointer_timer.timeout.connect(self._report_pointer)
        self.picked.connect(self._send_pick)

    def follow(self, round: Round) -> None:
        """Call it before the round's picture is shown."""
        self.animated = round.stimulus is None  # pieces that slide into place have no onset
        before = self._trial
        self._trial = round if round.stimulus and not round.outcome else None
        if before and self._trial and before.number == round.number:
            return
        self._fixation_timer.stop()
        self._samples = []
        self._latest_input = None
        self._reported = {event.what for event in round.presented}
        has_cross = bool(self._trial and round.stimulus and round.stimulus.fixation)
        self.fixating = has_cross and "board" not in self._reported
        self.update()

    def note_painted(self, what: ev.Shown) -> None:
        """Report the first paint of this part of the trial."""
        trial = self._trial
        if not (trial and trial.stimulus) or what in self._reported:
            return
        at = self._session_time(time.perf_counter())
        self._reported.add(what)
        report = ReportShown(round=trial.number, what=what, at=at)
        QTimer.singleShot(0, self, lambda: self._send(report))  # once the paint has gone out
        if what == "fixation":
            self._fixation_timer.start(round(trial.stimulus.fixation * 1000))
        elif what == "board":
            self._add_sample(at, self._on_board(QPointF(QCursor.pos())))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            # Asking also has a lab's figures drawn while the cross is up.
            ready = self._trial is not None and not still_preparing(painter, self._trial.scene)
            if self.fixating:
                self._paint_cross(painter)
        if self.fixating:
            self.note_painted("fixation")
            return
        super().paintEvent(event)
        if ready:
            self.note_painted("board")

    def showEvent(self, event: QShowEvent) -> None:
        """The native window sees the pointer also beside the board."""
        if native := self.window().windowHandle():
            native.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._trial and event.type() in _INPUTS and isinstance(event, QInputEvent):
            moment = self._input_clock.moment_of(event.timestamp(), time.perf_counter())
            at = self._session_time(moment)
            position = None
            if isinstance(event, QMouseEvent):
                position = self._on_board(event.globalPosition())
                self._add_sample(at, position)
            self._latest_input = (at, position)
        return False

    def _paint_cross(self, painter: QPainter) -> None:
        square = self.square()
        paint_paper(painter, square)
        arm = square.width() * _CROSS_ARM
        painter.translate(square.center())
        painter.setPen(round_pen(INK, arm / 5))
        painter.drawLines([QLineF(-arm, 0, arm, 0), QLineF(0, -arm, 0, arm)])

    def _end_fixation(self) -> None:
        self.fixating = False
        self.update()

    def _on_board(self, on_screen: QPointF) -> tuple[float, float]:
        area = playing_area(self.square())
        point = self.mapFromGlobal(on_screen) - area.topLeft()
        return point.x() / area.width(), point.y() / area.height()

    def _add_sample(self, at: float, position: tuple[float, float]) -> None:
        """Of the moves in one slot the last is kept, since the pointer may rest there."""
        slot = int(at * _SAMPLES_PER_SECOND)
        if self._samples and int(self._samples[-1][0] * _SAMPLES_PER_SECOND) == slot:
            self._samples.pop()
        self._samples.append((at, *position))
        if not self._pointer_timer.isActive():
            self._pointer_timer.start()

    def _report_pointer(self) -> None:
        samples = tuple(self._samples[-MAX_SAMPLES:])
        self._samples = []
        if self._trial and samples:
            self._send(ReportPointer(round=self._trial.number, samples=samples))

    def _send_pick(self, round: int, piece: str) -> None:
        at, position = self._latest_input or (None, None)
        self._report_pointer()
        self._send(Pick(round=round, piece=piece, at=at, position=position))
