"""Paints a stretch of a session as lanes: rounds, sound, words, actions and beliefs."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache, partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from pentogame.session.replay.opening import OpenedSession
from pentogame.session.replay.tracks import Mark, RoundTrack, Word, round_track
from pentogame.ui.replay.wording import clock_text
from pentogame.ui.widgets.painting import draw_lines, sized_font, with_alpha
from pentogame.ui.widgets.theme import Theme
from pentogame.words.tokens import PAUSE

GUTTER = 74  # the width of the lanes' names, on the left
_HEIGHTS = {
    "": 15,  # the ruler
    "Round": 18,
    "Sound": 30,
    "Words": 20,
    "Taken back": 16,
    "Actions": 18,
    "Belief": 50,
}
HEIGHT = sum(_HEIGHTS.values()) + 2 * len(_HEIGHTS)
_MOST_DETAILED_EVENTS = 1500
_TICK_SECONDS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200)
_LEAST_DRAWN_SHARE = 0.01
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter

HitBox = tuple[QRectF, Word | Mark]


@dataclass(frozen=True)
class Span:
    """The stretch in view, and the width that it is drawn in."""

    start: float
    length: float
    width: int

    @property
    def end(self) -> float:
        return self.start + self.length

    def x(self, time: float) -> float:
        x = GUTTER + (time - self.start) / self.length * (self.width - GUTTER)
        return min(max(x, 0), self.width)

    def time(self, x: float) -> float:
        return self.start + (x - GUTTER) / (self.width - GUTTER) * self.length


class Lanes:
    def __init__(self, opened: OpenedSession) -> None:
        self.opened = opened
        self._seekable_log = opened.seekable_log
        self._track = lru_cache(maxsize=128)(partial(round_track, self._seekable_log))
        self._round_times = [
            self._seekable_log.after(count).time for count in self._seekable_log.round_starts
        ]
        header = self._seekable_log.log.header
        self._two_people = header.second_speaker is not None
        ids = {"Words": header.speaker, "Taken back": header.second_speaker}
        self._names = ids if self._two_people else {}
        """Two people talk over each other, so each has a lane, and what was taken back has none."""
        self.hit_boxes: list[HitBox] = []
        """Where each word and mark was last painted, to find the one under the pointer."""

    def paint(self, painter: QPainter, span: Span, theme: Theme) -> None:
        self._painter = painter
        self._span = span
        self._theme = theme
        self.hit_boxes = []
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(sized_font(painter.font(), 11))
        lanes = {}
        top = 0
        for name, height in _HEIGHTS.items():
            lanes[name] = QRectF(GUTTER, top, span.width - GUTTER, height)
            if name:
                painter.fillRect(lanes[name], QColor(theme.field))
            top += height + 2
        first = max(bisect_right(self._round_times, span.start) - 1, 0)
        # One more round is painted, since its words can begin before it does.
        rounds = range(
            first, min(bisect_right(self._round_times, span.end) + 1, len(self._round_times))
        )
        self._paint_ruler(lanes[""])
        self._paint_sound(lanes["Sound"])
        for index in rounds:
            self._paint_round(lanes["Round"], index)
        self._paint_marks(lanes["Actions"])
        times = self._seekable_log.times
        if bisect_left(times, span.end) - bisect_right(times, span.start) > _MOST_DETAILED_EVENTS:
            self._paint_text(lanes["Words"], "Zoom in to see the words and beliefs", theme.muted)
        else:
            for index in rounds:
                track = self._track(index)
                self._paint_words(lanes["Words"], lanes["Taken back"], track)
                self._paint_beliefs(lanes["Belief"], index, track)
        if not self._seekable_log.has_beliefs:
            self._paint_text(lanes["Belief"], "No beliefs were logged", theme.muted)
        # Painted over rather than clipped, which some programs that read SVG ignore.
        painter.fillRect(QRectF(0, 0, GUTTER, HEIGHT), QColor(theme.card))
        for name, lane in lanes.items():
            box = QRectF(0, lane.top(), GUTTER, lane.height())
            self._paint_text(box, self._names.get(name) or name, theme.muted, inset=0)
        painter.restore()

    def _paint_text(self, box: QRectF, text: str, colour: str, inset: float = 3) -> None:
        room = int(box.width() - inset)
        if room > 13:
            fitted = self._painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            self._painter.setPen(QColor(colour))
            self._painter.drawText(box.adjusted(inset, 0, 0, 0), _LEFT, fitted)

    def _box(self, lane: QRectF, start: float, end: float) -> QRectF:
        left = self._span.x(start)
        return QRectF(left, lane.top(), max(self._span.x(end) - left - 1, 1), lane.height())

    def _paint_ruler(self, lane: QRectF) -> None:
        span = self._span
        step = next((tick for tick in _TICK_SECONDS if tick * 14 >= span.length), span.length / 10)
        for number in range(int(span.start / step), int(span.end / step) + 1):
            x = span.x(number * step)
            self._painter.fillRect(QRectF(x, 2, 1, lane.height() - 2), QColor(self._theme.edge))
            text = clock_text(number * step, tenths=step < 1)
            self._paint_text(QRectF(x, 0, 80, lane.height()), text, self._theme.muted)

    def _end_of(self, index: int) -> float:
        seekable_log = self._seekable_log
        counts = seekable_log.round_counts(index)
        if seekable_log.paced or (ended := seekable_log.rounds[index].ended) is None:
            return seekable_log.after(counts[-1]).time
        return ended

    def _paint_round(self, lane: QRectF, index: int) -> None:
        played = self._seekable_log.rounds[index]
        box = self._box(lane, self._round_times[index], self._end_of(index))
        if played.first_try:
            colour = self._theme.good
        elif played.ruled_out:
            colour = self._theme.bad
        else:
            colour = self._theme.warn
        self._painter.fillRect(box, with_alpha(QColor(colour), 0.16 if box.width() > 8 else 0.7))
        box = box.intersected(lane)
        if box.width() > 20:
            outcome = f" · {played.outcome or 'unfinished'}" if box.width() > 100 else ""
            who = " · computer" if not played.seats.player_describes and box.width() > 160 else ""
            self._paint_text(box, f"{played.number}{who}{outcome}", colour)

    def _paint_sound(self, lane: QRectF) -> None:
        if not self.opened.sound:
            self._paint_text(lane, "No audio", self._theme.muted)
            return
        columns = int(lane.width())
        middle = lane.center().y()
        peaks = self.opened.sound.peaks(self._span.start, self._span.end, columns)
        # The root lets quiet speech show beside loud.
        heights = (peaks**0.5 * (lane.height() / 2 - 0.5) + 0.3).tolist()
        self._painter.setPen(QPen(with_alpha(QColor(self._theme.muted), 0.8), 1))
        self._painter.drawLines(
            [
                QLineF(GUTTER + x + 0.5, middle - height, GUTTER + x + 0.5, middle + height)
                for x, height in enumerate(heights)
            ]
        )

    def _paint_marks(self, lane: QRectF) -> None:
        marks = self.opened.marks
        span = self._span
        first = bisect_left(marks, span.start, key=lambda mark: mark.time)
        shown = marks[first : bisect_right(marks, span.end, key=lambda mark: mark.time)]
        if len(shown) > lane.width() / 4:
            shown = [mark for mark in shown if mark.tone == "bad"]
        xs = [span.x(mark.time) for mark in shown]
        free_from = 0.0
        for mark, x in zip(shown, xs, strict=True):
            colour = getattr(self._theme, mark.tone)
            half = 2.5 if mark.tone == "bad" else 1
            tick = QRectF(x - half, lane.top(), 2 * half, lane.height())
            self._painter.fillRect(tick, QColor(colour))
            # Marks of one instant line their labels up, as far as the next mark.
            left = max(x, free_from)
            next_mark = bisect_right(xs, x + 3)
            room = (xs[next_mark] if next_mark < len(xs) else lane.right()) - left
            wanted = self._painter.fontMetrics().horizontalAdvance(mark.text) + 9
            if room > min(wanted, 56):
                box = QRectF(left, lane.top(), min(room, wanted), lane.height())
                self._paint_text(box, mark.text, colour, inset=4)
                tick = tick.united(box)
                free_from = box.right()
            self.hit_boxes.append((tick.adjusted(-3, 0, 3, 0), mark))

    def _paint_words(self, kept: QRectF, taken_back: QRectF, track: RoundTrack) -> None:
        painter = self._painter
        theme = self._theme
        for word in track.words:
            if self._two_people and word.revoked:
                continue
            is_second = self._two_people and word.by == "listener"
            lane = taken_back if word.revoked or is_second else kept
            text = word.token.text
            box = self._box(lane, *word.span)
            if not box.intersects(lane) or (word.revoked and text == PAUSE):
                continue
            self.hit_boxes.append((box, word))
            if text == PAUSE:
                line = QRectF(box.left(), box.center().y() - 1, max(box.width() - 2, 1), 2)
                painter.fillRect(line, QColor(theme.edge))
                continue
            if word.revoked:
                wash = theme.bad_wash
            elif word.by == "speaker":
                wash = theme.accent_wash
            else:
                wash = theme.line
            style = Qt.PenStyle.DotLine if word.token.estimated else Qt.PenStyle.SolidLine
            painter.setPen(QPen(QColor(theme.edge), 1, style))
            painter.setBrush(QColor(wash))
            painter.drawRoundedRect(box.adjusted(0, 0.5, 0, -0.5), 3, 3)
            self._paint_text(box, text, theme.bad if word.revoked else theme.text, inset=2)

    def _paint_beliefs(self, lane: QRectF, index: int, track: RoundTrack) -> None:
        played = self._seekable_log.rounds[index]
        # Beliefs to the right of the view would pile up as a line at its edge.
        beliefs = [(time, belief) for time, belief in track.beliefs if time <= self._span.end]
        if not beliefs:
            return
        end = max(self._end_of(index), track.beliefs[-1][0])
        xs = [self._span.x(time) for time, _ in beliefs] + [self._span.x(end)]
        floor = lane.bottom() - 1
        height = lane.height() - 3
        pieces = zip(played.scene.pieces, *(belief for _, belief in beliefs), strict=True)
        for piece, *shares in sorted(pieces, key=lambda each: each[0].id == played.target):
            is_target = piece.id == played.target
            if not is_target and max(shares) < _LEAST_DRAWN_SHARE:
                continue
            points = [  # as stairs, since a belief holds until the next one
                QPointF(x, floor - share * height)
                for step, share in enumerate(shares)
                for x in xs[step : step + 2]
            ]
            colour = QColor(self._theme.accent if is_target else piece.color)
            if is_target:
                ground = [QPointF(xs[-1], floor), QPointF(xs[0], floor)]
                self._painter.setPen(Qt.PenStyle.NoPen)
                self._painter.setBrush(with_alpha(colour, 0.14))
                self._painter.drawPolygon(QPolygonF(points + ground))
            elif abs(colour.lightness() - QColor(self._theme.field).lightness()) < 60:
                colour = QColor(self._theme.muted)
            self._painter.setPen(QPen(colour, 2 if is_target else 0))
            draw_lines(self._painter, points)
