"""The one clock that audio and events share."""

import threading
import time


class SessionClock:
    """Monotonic seconds since creation.

    A sound card's second is not quite the computer's. Where the audio runs ahead the clock jumps
    after it, so that a time in the log is a place in the recording however long the session lasts.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # time.monotonic ticks only every 16 ms on Windows.
        self._origin = time.perf_counter()

    def restart(self) -> None:
        """Set the clock back to 0. This is only for a session that has logged nothing yet."""
        with self._lock:
            self._origin = time.perf_counter()

    def now(self) -> float:
        with self._lock:
            return time.perf_counter() - self._origin

    def at_counter(self, reading: float) -> float:
        """The time on this clock of a reading of `time.perf_counter`."""
        return reading - self._origin

    def counter_at(self, moment: float) -> float:
        return moment + self._origin

    def advance_to(self, moment: float) -> None:
        """Jump forward to `moment`, unless it has passed."""
        with self._lock:
            self._origin = min(self._origin, time.perf_counter() - moment)
