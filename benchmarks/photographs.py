"""Opens two hundred 12-megapixel photographs from the start screen, and plays with them.

    QT_QPA_PLATFORM=offscreen python -m benchmarks.photographs

The photographs are one JPEG of blurred noise, each with other bytes after its end, so that they
are cheap to make and as dear to read as different ones. They need 1 GB of temporary space.
"""

import io
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from pentogame.scene import bitmaps
from pentogame.scene.figures import read_figures
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play.window import GameWindow

_COUNT = 200
_SIZE = (4032, 3024)


def _write_photographs(folder):
    random = np.random.default_rng(0)
    coarse = Image.fromarray(random.integers(20, 236, (90, 120, 3), np.uint8)).resize(_SIZE)
    grain = random.integers(0, 12, (_SIZE[1], _SIZE[0], 1), np.uint8)
    jpeg = io.BytesIO()
    Image.fromarray(np.asarray(coarse) + grain).save(jpeg, "JPEG", quality=90)
    folder.mkdir()
    for number in range(_COUNT):
        (folder / f"IMG_{number:04}.JPG").write_bytes(jpeg.getvalue() + str(number).encode())


def _megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def _watch(title, is_done, linger=0.0):
    """Run the window, and report the longest time for which it did not answer."""
    loop = QEventLoop()
    moments = [time.perf_counter()]
    used = time.process_time()

    def tick():
        moments.append(time.perf_counter())
        if is_done() and moments[-1] - moments[0] >= linger:
            loop.quit()

    timer = QTimer(interval=5, timeout=tick)
    timer.start()
    loop.exec()
    timer.stop()
    print(
        f"{title:32} {moments[-1] - moments[0]:5.1f} s, processor {time.process_time() - used:5.1f}"
        f" s, longest stall {1000 * np.diff(moments).max():4.0f} ms"
    )


def main():
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        os.environ["PENTOGAME_HOME"] = str(root / "home")
        folder = root / "photographs"
        _write_photographs(folder)
        sys.setswitchinterval(0.0002)  # as `run_window` does
        app = QApplication([])
        window = GameWindow(GameSetup(input="typed", speak=False, out=root / "games"))
        window.show()
        app.processEvents()
        screen = window.start_screen
        _watch("Idle, for comparison", lambda: True, linger=2)
        screen.open_pictures(folder)
        _watch("The first opening", screen.pictures.isEnabled)
        screen.start.click()
        _watch("A game's first seconds", lambda: window.play_screen.board.picture, linger=4)
        window.close()
        for title in ("Reading again, in a new program", "Reading again, in the same one"):
            if "new" in title:
                bitmaps._read.cache_clear()
            used = time.process_time()
            read_figures(folder)
            print(f"{title:32} processor {time.process_time() - used:.2f} s")
        print(f"Originals {_megabytes(folder):.0f} MB, session {_megabytes(root / 'games'):.0f} MB")


if __name__ == "__main__":
    main()
