"""How well the resolver finds a lab's pictures from their names alone.

    python -m benchmarks.picture_names

The names and descriptions in `picture_names.csv` are model-written. Each description is tried on
ten boards of twelve pictures. Constants were chosen on the odd English rows.
"""

import csv
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import mean

from pentogame.dialogue.questions import CONFIDENT
from pentogame.resolve.examples import Example
from pentogame.resolve.stored import load_model
from pentogame.scene.figures import Figures
from pentogame.words.tokens import split_words

_BOARDS = 10
_CORNERS = {
    "en": {(0, 0): "top left", (1, 0): "top right", (0, 1): "bottom left", (1, 1): "bottom right"},
    "de": {
        (0, 0): "oben links",
        (1, 0): "oben rechts",
        (0, 1): "unten links",
        (1, 1): "unten rechts",
    },
}


def _measure(language, rows):
    aliases = {str(number): tuple(row["names"].split(", ")) for number, row in enumerate(rows)}
    files = dict.fromkeys(aliases, b"")
    named = Figures(Path(), "figures-named", files, files, aliases)
    nameless = Figures(Path(), "figures-named", files, files)
    started = time.process_time()
    model = load_model("default", named.family, language, None, named).model
    model.resolver()
    print(f"\n{language}: ready after {time.process_time() - started:.2f} s of processor time")
    blank = load_model("default", named.family, language, None, nameless).model
    resolver = model.resolver()
    learner = blank.resolver()
    random = Random(0)
    results = defaultdict(list)

    def deal(shape):
        others = random.sample(sorted(set(aliases) - {shape}), 11)
        scene = named.board(12, [shape, *others]).deal(random)
        return scene, next(piece.id for piece in scene.pieces if piece.shape == shape)

    def attempt(kind, listener, scene, target, text):
        listener.begin(scene)
        for word in split_words(text):
            listener.add(word)
        belief = listener.belief
        leader = max(belief, key=belief.get)
        results[kind].append((leader == target, belief[leader]))

    for number, row in enumerate(rows):
        part = "tuning" if language == "en" and number % 2 == 0 else "held out"
        for _ in range(_BOARDS):
            scene, target = deal(str(number))
            attempt(f"{part}, with a name", resolver, scene, target, row["with a name"])
            for column in ("in other words", "in other words too"):
                attempt(f"{part}, in other words", resolver, scene, target, row[column])
        for piece in scene.pieces:
            corner = (round(piece.x), round(piece.y))
            if abs(piece.x - corner[0]) + abs(piece.y - corner[1]) < 0.3:
                attempt("a corner alone", resolver, scene, piece.id, _CORNERS[language][corner])
    for column in ("with a name", "in other words"):
        for listener, table in ((learner, "no table"), (resolver, "table")):
            listener.forget()
            for mention in ("first", "second"):
                for number in random.sample(range(len(rows)), len(rows)):
                    scene, target = deal(str(number))
                    text = rows[number][column]
                    if mention == "second":  # people shorten what they said
                        text = " ".join(text.split()[-3:])
                    attempt(f"{table}, {column}, {mention} mention", listener, scene, target, text)
                    listener.learn(Example(scene, tuple(split_words(text)), target))
    print(f"{'':45} tries  right  belief  sure and wrong")
    for kind, tries in sorted(results.items()):
        right = mean(is_right for is_right, _ in tries)
        belief = mean(share for _, share in tries)
        rash = mean(share >= CONFIDENT and not is_right for is_right, share in tries)
        print(f"{kind:45} {len(tries):5} {right:6.2f} {belief:7.2f} {rash:7.2f}")


def main():
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for language in _CORNERS:
        _measure(language, [row for row in rows if row["language"] == language])


if __name__ == "__main__":
    main()
