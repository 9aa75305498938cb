"""python -m benchmarks.questions [ROUNDS]

How many turns a simulated vague player needs, with real questions and with "This one?" alone. The
player opens with one vague clue, and then answers truthfully and says no more than is asked.
"""

import colorsys
import sys
from random import Random
from statistics import fmean
from unittest.mock import patch

from pentogame.game import events as ev
from pentogame.scene.boards import BOARDS, PALETTE
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.rounds import conversation
from tests.support.scenes import shipped

MOST_TURNS = 25
# The player's own ideas of colour and shape, which owe nothing to the game's.
_HUES = {15: "red", 42: "orange", 70: "yellow", 160: "green", 195: "turquoise", 255: "blue"}
_HUES |= {290: "purple", 340: "pink", 360: "red"}
_SHAPES = {"I": "a line", "T": "a t", "U": "a u", "W": "stairs", "X": "a plus", "Z": "a z"}
_SHAPES |= {"L": "an l", "V": "a corner", "P": "a chunky block"}


def colour_of(piece):
    names = {value: name for name, value in PALETTE.items()}
    hue, saturation, _ = colorsys.rgb_to_hsv(*piece.rgb)
    if piece.color in names or saturation < 0.3:
        return names.get(piece.color, "dark")
    return next(name for bound, name in _HUES.items() if 360 * hue <= bound)


def place_of(piece):
    down = ["top", "middle", "bottom"][int(3 * piece.y)]
    across = ["left", "middle", "right"][int(3 * piece.x)]
    return "in the middle" if down == across else f"{down} {across}"


def opening(piece, random):
    side = "left" if piece.x < 0.5 else "right"
    clues = ["the weird one", "the thingamajig", f"somewhere on the {side}"]
    if colour_of(piece) != "dark":
        clues += [f"the {colour_of(piece)} one"] * 2
    return random.choice(clues)


def reply(asked, piece, family, random):
    if asked is None or asked.piece:
        return "yes" if asked and asked.piece == piece.id else "no"
    fitting = [
        option.text
        for option in asked.options
        if piece.id in option.pieces or (piece.id in option.borderline and random.random() < 0.5)
    ]
    if len(asked.options) == 1:
        return "yes" if fitting else "no"
    if asked.options:
        return fitting[0] if fitting else "neither"
    shape = _SHAPES.get(piece.shape) if family == "pentomino" else None
    answers = {"colour": colour_of(piece), "place": place_of(piece), "shape": shape}
    return answers[asked.about] or "hard to say"


def play(board, seed):
    """The finished round, and how often the player spoke."""
    random = Random(seed)
    scene = BOARDS[board].deal(random)
    piece = random.choice(scene.pieces)
    journal = Journal(None, lambda: 0.0)
    journal.emit(ev.SessionStarted(kind="play", language="en", converses=True))
    journal.emit(ev.InputChosen(source="typed"))
    journal.emit(ev.RoundStarted(round=1, scene=scene, target=piece.id))
    resolver = shipped(family=scene.family).resolver()
    runner = conversation.resolver_round(journal, resolver)
    text = opening(piece, random)
    for turns in range(1, MOST_TURNS + 1):
        runner.command(commands.Type(round=1, text=text, final=True))
        if journal.round.outcome:
            return journal.round, turns
        text = reply(journal.round.asking, piece, scene.family, random)
    return journal.round, MOST_TURNS


def _this_one(current, texts):
    _, piece = max(zip(current.belief, current.scene.ids, strict=True))
    return ev.Asked(round=current.number, piece=piece, text=texts.this_one)


def compare(board, rounds):
    """The games with real questions, and the same with "This one?" alone."""
    real = [play(board, seed) for seed in range(rounds)]
    with patch.object(conversation, "best_question", _this_one):
        return real, [play(board, seed) for seed in range(rounds)]


def main():
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print(f"{'':16} {'Turns':>6} {'Alone':>6} {'Ratio':>6} {'Wrong picks a round':>20}  Unfinished")
    for board in BOARDS:
        games = compare(board, rounds)
        real, alone = (fmean(turns for _, turns in each) for each in games)
        wrong = " / ".join(f"{fmean(len(r.ruled_out) for r, _ in each):.2f}" for each in games)
        stuck = " / ".join(str(sum(not played.outcome for played, _ in each)) for each in games)
        print(f"{board:16} {real:6.2f} {alone:6.2f} {real / alone:6.2f} {wrong:>20} {stuck:>11}")


if __name__ == "__main__":
    main()
