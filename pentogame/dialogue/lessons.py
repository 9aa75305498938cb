"""What a conversation may teach: the words that named the target, and no others."""

from dataclasses import replace

import numpy as np

from pentogame.dialogue.reader import Reader
from pentogame.game.round import Round
from pentogame.resolve.examples import Example
from pentogame.words.tokens import FILLERS, MARKS, PAUSE, spoken, without_outer_pauses

_SURELY_NO_DESCRIPTION = 0.1
_SURELY_A_REPLY = 0.5
_COULD_BE_A_NAME = 0.25


def lesson_of(played: Round, reader: Reader) -> Example | None:
    """None unless the target was found. What led to a wrong pick is left out."""
    if played.outcome != "found":
        return None
    wrong_picks = [turn for turn in played.turns if turn.piece in played.ruled_out]
    steps = played.steps[wrong_picks[-1].start if wrong_picks else 0 :]
    tokens = [step.token.text for step in steps if step.use == "describes"]
    tokens = [token for token in tokens if token not in MARKS]
    return without_chat(Example(played.scene, tuple(tokens), played.target), reader)


def without_chat(lesson: Example, reader: Reader) -> Example:
    """The lesson without such words as "sorry" and "huh", which must not become names."""
    words = tuple(spoken(lesson.tokens))
    if not words:
        return replace(lesson, tokens=())
    chances = reader.read(words).chances("describes")
    describes = np.array(
        [
            chance > _SURELY_NO_DESCRIPTION or can_be_a_name(word, reader)
            for word, chance in zip(words, chances, strict=True)
        ]
    )
    # Taking "no, sorry" out of a self-repair would make the slip before it a part of the name.
    first = int(describes.argmax())
    last = len(words) - int(describes[::-1].argmax())
    is_kept = iter(describes.any() and first <= index < last for index in range(len(words)))
    kept = [token for token in lesson.tokens if token == PAUSE or next(is_kept)]
    return replace(lesson, tokens=without_outer_pauses(kept))


def can_be_a_name(word: str, reader: Reader) -> bool:
    """Whether the word, said alone, could be more than an answer, a command or a noise."""
    reading = reader.read((word,))
    if word in FILLERS or reading.acts["describe"] + reading.acts["aside"] < _SURELY_A_REPLY:
        return False
    return bool(max(reading.acts["describe"], reading.chances("describes")[0]) > _COULD_BE_A_NAME)
