"""Small corpora of made-up speakers, as examples and as logged sessions."""

from random import Random

from pentogame.game import events as ev
from pentogame.records.log import write_log
from pentogame.resolve.examples import Example
from pentogame.words.tokens import PAUSE, Token
from tests.support.scenes import SCENE, plain_description


def rounds_of(speaker, count=14, scene=SCENE):
    """Plain descriptions, with a long silence in those of a T and a short one in some others."""
    chance = Random(speaker)
    examples = []
    for piece in chance.choices(scene.pieces, k=count):
        first, *rest = plain_description(piece).lower().split()
        silence = [PAUSE] * (chance.randrange(2) + 4 * (piece.shape == "T"))
        examples.append(Example(scene, (first, *silence, *rest), piece.id, speaker=speaker))
    return examples


def logged(folder, examples, *, timed=True, language="en"):
    """One speaker's examples as a session."""
    events = [ev.SessionStarted(kind="play", language=language, speaker=examples[0].speaker)]
    for number, example in enumerate(examples, 1):
        events.append(ev.RoundStarted(round=number, scene=example.scene, target=example.target))
        events += [
            ev.TokenAdded(round=number, token=Token(text, at, at + 1, estimated=not timed))
            for at, text in enumerate(example.tokens)
        ]
        events.append(ev.RoundEnded(round=number, outcome="found"))
    folder.mkdir(parents=True)
    write_log(folder, [*events, ev.SessionEnded()])
    return folder


def corpus(folder, speakers=("ann", "bo", "cy"), **options):
    for number, speaker in enumerate(speakers):
        logged(folder / f"session-{number}", rounds_of(speaker), **options)
    return folder
