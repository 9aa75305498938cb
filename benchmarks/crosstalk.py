"""How often one person's voice in the other's microphone gives words, and is then noticed.

python -m benchmarks.crosstalk

A synthetic voice that nothing was tuned on says twelve descriptions. The other microphone gets the
same sound 3 ms later and fainter, over white noise 45 dB below the voice. There is no room's echo.
"""

import tempfile
from pathlib import Path

import numpy as np

from pentogame.game.crosstalk import has_crosstalk
from pentogame.game.round import Round, Seats, Step
from pentogame.scene.pieces import Piece, Scene
from pentogame.speech.engines import choose_engine
from pentogame.speech.segmenter import hear_file
from pentogame.words.hearing import Speech
from tests.support.voices import HELD_OUT, LJSPEECH, RATE, noise, save, say, silence

DESCRIPTIONS = (
    "the one that looks like an ice skater",
    "a person kneeling down with their head bowed",
    "the big green one near the top",
    "it has both arms up in the air",
    "the rabbit",
    "someone sitting on the floor with their knees up",
    "the small blue one on the left",
    "the priest with the wide sleeves",
    "the ghost again",
    "it looks like a chair with a head",
    "the dancer",
    "no the other one that is lying down",
)
SCENE = Scene("tangram", (Piece("p1", "A", "#000000", 0.5, 0.5),))


def heard(clip, by, recogniser, folder, hiss, seed):
    path = save(folder / "clip.wav", clip + noise(len(clip) / RATE, hiss, seed))
    finals = (
        each for each in hear_file(path, recogniser) if isinstance(each, Speech) and each.final
    )
    return [Step(word, 0.0, by=by, final=True) for each in finals for word in each.words]


def noticed(steps):
    return has_crosstalk(Round(1, SCENE, "p1", 0.0, seats=Seats("player", "partner"), steps=steps))


def main(folder):
    recogniser = choose_engine("auto", "en").load()
    counts = {}
    for number, text in enumerate(DESCRIPTIONS):
        clip = say(0.5, text, 1.0, voice=HELD_OUT)
        hiss = np.sqrt(np.mean(clip[clip != 0] ** 2)) * 10 ** (-45 / 20)
        own = heard(clip, "speaker", recogniser, folder, hiss, number)
        later = np.concatenate([silence(0.003), clip])
        others = {
            f"{fainter} dB fainter": later * 10 ** (-fainter / 20) for fainter in (10, 20, 30, 40)
        }
        others["no leak; repeated 0.6 s later"] = say(1.1, text, 1.0, voice=LJSPEECH)
        for name, sound in others.items():
            other = heard(sound, "listener", recogniser, folder, hiss, 100 + number)
            counts[name] = counts.get(name, 0) + np.array([bool(other), noticed((*own, *other))])
    print(f"Of {len(DESCRIPTIONS)}, in the other microphone   Gave words  Flagged")
    for name, (words, flagged) in counts.items():
        print(f"{name:32} {words:10} {flagged:8}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
