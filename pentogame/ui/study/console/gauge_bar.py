"""The gauges that the wizard always has in view: sound, lag, disk space and what is left."""

from statistics import mean

from pentogame.game.state import GameState
from pentogame.session.protocol import Gauges
from pentogame.ui.study.console.status_text import minutes_and_seconds
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.meter import MeterView
from pentogame.ui.widgets.parts import Card, Label, set_tone

_LOW_DISK_BYTES = 500_000_000
_LONG_LAG_SECONDS = 1.0
_CLIPPING_SHOWS_SECONDS = 2.0
_NAMES = ("Clipping", "Dropouts", "Recogniser lag", "Disk", "Trials left", "Time left")


class GaugeBar(Card):
    def __init__(self) -> None:
        super().__init__()
        self._level = 0.0
        self._clipped_until = -1.0
        self.meter = MeterView()
        self.recording = Label(role="small")
        self.meter.watch(lambda: self._level)
        self._second_level = 0.0
        self.second_meter = MeterView()
        self.second_meter.watch(lambda: self._second_level)
        self.values = {name: Label("–", "heading") for name in _NAMES}
        cells = [column(Label(name, "small"), value, gap=0) for name, value in self.values.items()]
        layout = row(column(self.recording, self.meter, self.second_meter, gap=2), *cells, gap=24)
        for index in range(layout.count()):
            layout.setStretch(index, 1)
        self.fill(layout)
        layout.setContentsMargins(16, 6, 16, 6)
        self.second_meter.hide()

    def show_gauges(self, gauges: Gauges, state: GameState) -> None:
        self._level = gauges.level
        self.second_meter.setVisible(gauges.second is not None)
        whose = "Level"
        if gauges.second and state.session:
            self._second_level = gauges.second.level
            whose = f"{state.session.speaker}, {state.session.second_speaker}"
            gauges = _worse_of(gauges, gauges.second)
        on_record = gauges.recording and not state.is_off_record
        self.recording.setText(f"{whose} · {'recording' if on_record else 'not recording'}")
        if gauges.clipping:
            self._clipped_until = gauges.now + _CLIPPING_SHOWS_SECONDS
        clipping = gauges.now < self._clipped_until
        lag = gauges.lag
        disk = gauges.disk_bytes
        self._show("Clipping", "Too loud" if clipping else "None", clipping)
        self._show("Dropouts", str(gauges.dropouts), gauges.dropouts > 0)
        behind = "No recogniser" if lag is None else f"{lag:.1f} s"
        self._show("Recogniser lag", behind, (lag or 0) > _LONG_LAG_SECONDS)
        if disk is not None:
            free = f"{disk / 1e9:.1f} GB" if disk >= 1e9 else f"{disk / 1e6:.0f} MB"
            self._show("Disk", f"{free} free", disk < _LOW_DISK_BYTES)
        planned = (state.session.rounds if state.session else None) or 0
        done = [each for each in state.rounds if each.outcome not in (None, "interrupted")]
        left = 0 if state.study.abandoned else planned - len(done)
        self._show("Trials left", f"{left} of {planned}")
        durations = [each.seconds or 0 for each in done]
        self._show("Time left", _time_left(state, gauges.now, left, durations))

    def _show(self, name: str, text: str, alarming: bool = False) -> None:
        self.values[name].setText(text)
        set_tone(self.values[name], "bad" if alarming else "")


def _worse_of(first: Gauges, second: Gauges) -> Gauges:
    lags = [lag for lag in (first.lag, second.lag) if lag is not None]
    worse = {
        "recording": first.recording and second.recording,
        "clipping": first.clipping or second.clipping,
        "dropouts": first.dropouts + second.dropouts,
        "lag": max(lags, default=None),
    }
    return first.model_copy(update=worse)


def _time_left(state: GameState, now: float, trials: int, durations: list[float]) -> str:
    """The time left in this trial if it has a limit, and in the session at the pace so far."""
    parts = []
    round = state.round
    if round and round.trial and round.trial.time_limit and not round.outcome:
        spent = (state.paused.t if state.paused else now) - round.started - round.paused_for
        parts.append(f"{minutes_and_seconds(round.trial.time_limit - spent)} in trial")
    if trials and durations:
        parts.append(f"about {max(int(trials * mean(durations) / 60 + 0.5), 1)} min")
    return " · ".join(parts) or "–"
