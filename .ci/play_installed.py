"""Plays a typed round on each board, in the window of the installed wheel, and reads its demo."""

import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from pentogame import locations
from pentogame.records.audio import wav_seconds
from pentogame.records.log import read_log
from pentogame.scene.boards import BOARDS
from pentogame.session.commands import Type
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play.window import GameWindow


def wait_for(condition):
    for _ in range(600):
        if condition():
            return
        QApplication.processEvents()
        time.sleep(0.05)  # QTest.qWait would keep the interpreter from the game's thread
    sys.exit("The installed game did not get that far.")


def play(board, language, words):
    setup = GameSetup(board, language, input="typed", out=Path("recordings"))
    window = GameWindow(setup, True)
    window.show()
    wait_for(lambda: window.mirror.state.round)
    game = window.mirror
    game.send(Type(round=1, text=words, final=True))
    wait_for(lambda: game.state.round.picks or game.state.round.asking)
    window.close()


assert Path(sys.argv[1]) not in locations.ASSETS.parents, "this is the checkout, not the wheel"
assert not locations.IN_CHECKOUT
demo = read_log(locations.demo_session())
assert "synthetic" in demo.header.note and demo.state.end.completed
assert wav_seconds(demo.folder / demo.state.audio[0].file) > demo.state.rounds[-1].ended
application = QApplication([])
for board in BOARDS:
    play(board, "en", "the one at the top left")
    play(board, "de", "oben links")
print("The wheel plays.")
