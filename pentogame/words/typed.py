"""Typed text, in the form that speech takes."""

from dataclasses import replace

from pentogame.words.hearing import Speech
from pentogame.words.tokens import Token, split_words


class Typing:
    """Each line in the text box is one stretch. Its last word counts once it is finished."""

    def __init__(self) -> None:
        self._line: Speech | None = None

    def as_speech(self, text: str, final: bool, now: float) -> Speech:
        words = split_words(text)
        if not final and (text[-1:].isalnum() or text[-1:] in "'’"):
            words = words[:-1]
        line = self._line or Speech(now, now, ())
        speech = replace(line, time=now, words=tuple(map(Token, words)), final=final)
        self._line = None if final else speech
        return speech
