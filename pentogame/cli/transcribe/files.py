"""Runs `transcribe` on sound files, and prints a line of JSON for each."""

import codecs
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from pentogame.cli.options import warn
from pentogame.cli.transcribe.progress import reporting
from pentogame.errors import InputError
from pentogame.records.markup import typed_tokens
from pentogame.speech.samples import RATE, Samples
from pentogame.speech.second_pass import extra
from pentogame.speech.second_pass.aligner import MAX_SECONDS, MAX_WORDS, Aligner
from pentogame.speech.second_pass.transcriber import Transcriber
from pentogame.speech.second_pass.utterances import Utterance, utterances_in
from pentogame.speech.sound_files import check_sound_file, read_blocks, sound_seconds
from pentogame.storage import decoded, read_bytes
from pentogame.words.tokens import Token, spread_over


def transcribe_files(paths: Sequence[Path], model: str, language: str | None) -> None:
    for path in paths:
        check_sound_file(path)
    given = [_words_beside(path) for path in paths]
    to_hear = [place for place, words in enumerate(given) if words is None]
    extra.require(extra.WHISPER if to_hear else extra.ALIGNER)
    aligner = Aligner()
    heard: dict[int, list[Token]] = defaultdict(list)
    languages: dict[int, str] = {}
    printed = 0

    def print_up_to(stop: int) -> None:
        nonlocal printed
        for place in range(printed, stop):
            words = given[place]
            path = paths[place]
            tokens = heard[place] if words is None else _aligned(aligner, words, path, language)
            _print_line(path, tokens, languages.get(place))
        printed = max(printed, stop)

    def utterances(transcriber: Transcriber) -> Iterator[tuple[int, Utterance]]:
        for place in to_hear:
            if found := utterances_in(_read(paths[place])):
                languages[place] = language or transcriber.guess_language(found)
                yield from ((place, utterance) for utterance in found)

    if to_hear:
        with reporting() as report:
            transcriber = Transcriber(model, report)
            if language:
                transcriber.check_language(language, "--language")
            starts = np.cumsum([0.0, *map(sound_seconds, paths)])
            report("Hearing", 0)
            for spoken_in, run in groupby(utterances(transcriber), lambda pair: languages[pair[0]]):
                for window in transcriber.transcribe(run, spoken_in):
                    for place, _, tokens in window:
                        heard[place] += tokens
                    place, last, _ = window[-1]
                    print_up_to(place)
                    report("Hearing", (starts[place] + last.start + last.seconds) / starts[-1])
    print_up_to(len(paths))


def _words_beside(path: Path) -> list[str] | None:
    candidates = (path.with_suffix(ending) for ending in (".txt", ".TXT", ".Txt"))
    text_file = next(filter(Path.is_file, candidates), None)
    if text_file is None:
        return None
    content = read_bytes(text_file, most=1_000_000)
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    typed = decoded(content, text_file, "utf-16" if is_utf16 else "utf-8-sig")
    words = typed_tokens(typed)
    if len(words) > MAX_WORDS or sound_seconds(path) > MAX_SECONDS:
        raise InputError(
            f"{text_file}: up to {MAX_WORDS:,} words and {MAX_SECONDS} s can be aligned at once. "
            "Cut the sound and the text into parts."
        )
    return words


def _aligned(aligner: Aligner, words: list[str], path: Path, language: str | None) -> list[Token]:
    if not words:
        warn(f"{path}: the .txt file beside it holds no words")
        return []
    samples = _read(path)
    tokens = aligner.align(words, samples, 0.0, language, mark_voice=False)
    if tokens is not None:
        return tokens
    warn(f"{path}: the words beside it do not fit its sound, so their times are estimates")
    speech = [edge for utterance in utterances_in(samples) for edge in utterance.speech]
    return spread_over(words, min(speech, default=0.0), max(speech, default=len(samples) / RATE))


def _read(path: Path) -> Samples:
    return np.concatenate(list(read_blocks(path, seconds=10.0)))


def _print_line(path: Path, tokens: list[Token], language: str | None) -> None:
    words = [
        {"text": token.text, "start": token.start, "end": token.end}
        | ({"estimated": True} if token.estimated else {})
        for token in tokens
    ]
    line = {"file": str(path), "words": words} | ({"language": language} if language else {})
    print(json.dumps(line), flush=True)
