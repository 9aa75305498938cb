"""Made-up rounds about random boards, enough to train any resolver in a moment."""

from random import Random

from pentogame.game import events as ev
from pentogame.records.log import write_log
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import by_speaker
from pentogame.scene.boards import PALETTE
from pentogame.scene.pieces import Piece, Scene
from pentogame.words.tokens import Token

SHAPE_NAMES = {"X": "cross", "T": "hammer", "I": "bar", "U": "cup", "W": "stairs", "F": "bird"}
COLOURS = ("red", "green", "blue", "yellow")
NICKNAMES = ("gizmo", "widget", "doodad", "gadget")


def made_up_scene(random, count=8, family="pentomino"):
    pieces = (
        Piece(
            f"p{number}",
            random.choice(list(SHAPE_NAMES)),
            PALETTE[random.choice(COLOURS)],
            round(random.random(), 3),
            round(random.random(), 3),
            size=random.choice([0.1, 0.15]),
        )
        for number in range(count)
    )
    return Scene(family, tuple(pieces))


def made_up_rounds(speakers=4, rounds=30, seed=0):
    """Each speaker has a nickname of their own for the F, and hesitates before it."""
    random, examples = Random(seed), []
    for speaker in range(speakers):
        for _ in range(rounds):
            scene = made_up_scene(random)
            piece = random.choice(scene.pieces)
            colour = next(name for name in COLOURS if PALETTE[name] == piece.color)
            name = SHAPE_NAMES[piece.shape]
            if piece.shape == "F":
                name = f"<sil> <sil> uh {NICKNAMES[speaker]}"
            place = random.choice(["", f"on the {'left' if piece.x < 0.5 else 'right'}"])
            tokens = f"the {colour * (random.random() < 0.7)} {name} {place}".split()
            examples.append(Example(scene, tokens, piece.id, speaker=f"s{speaker}"))
    return examples


def write_sessions(folder, examples):
    """One session for each speaker."""
    for speaker, indices in by_speaker(examples).items():
        events = [ev.SessionStarted(kind="play", language="en", speaker=speaker)]
        for number, example in enumerate((examples[index] for index in indices), 1):
            events.append(ev.RoundStarted(round=number, scene=example.scene, target=example.target))
            events += [ev.TokenAdded(round=number, token=Token(text)) for text in example.tokens]
            events.append(ev.RoundEnded(round=number, outcome="found"))
        (folder / speaker).mkdir(parents=True)
        write_log(folder / speaker, [*events, ev.SessionEnded()])
    return folder
