"""Short sessions as the game would log them."""

from pentogame.game import events as ev
from pentogame.records.log import write_log
from pentogame.scene.pieces import Piece, Scene
from pentogame.words.tokens import Token
from tests.support.paths import SAMPLES

SAMPLE = SAMPLES / "log-1"
SCENE = Scene(
    "pentomino", (Piece("p1", "X", "#e02424", 0.2, 0.2), Piece("p2", "T", "#1f4fe0", 0.7, 0.6))
)


def session(folder, *rounds, audio=(), **header):
    """Each round is its text and its outcome. With none, the log stops there as after a crash."""
    events = [ev.SessionStarted(**{"kind": "play", "language": "en", **header})]
    events += [ev.AudioStarted(file=name, start=0) for name in audio]
    for number, (text, outcome) in enumerate(rounds, 1):
        events.append(ev.RoundStarted(round=number, scene=SCENE, target="p1"))
        events += [ev.TokenAdded(round=number, token=Token(word)) for word in text.split()]
        if outcome is None:
            break
        events.append(ev.RoundEnded(round=number, outcome=outcome))
    else:
        events.append(ev.SessionEnded())
    folder.mkdir(parents=True)
    write_log(folder, events)
    return folder
