"""The figures of docs/reference/transcription.md.

    python -m benchmarks.transcribing CORPORA [--model NAME] [--threads N] [--tuning] [--times-only]

With --tuning it takes the voices and texts on which the settings were chosen.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.transcribing import material
from benchmarks.transcribing.material import Recording
from pentogame.records.corrections.word_errors import WordErrors, count_errors
from pentogame.speech.engines import choose_engine
from pentogame.speech.samples import RATE
from pentogame.speech.second_pass.aligner import Aligner
from pentogame.speech.second_pass.models import DEFAULT_MODEL
from pentogame.speech.second_pass.transcriber import Transcriber
from pentogame.speech.second_pass.utterances import utterances_in
from pentogame.speech.segmenter import Segmenter
from pentogame.words.hearing import Speech
from pentogame.words.tokens import VOICE, Token, is_filler, spoken
from tests.support import voices

_ONSET_SECONDS = 0.05


def report_times(name: str, recordings: list[Recording], aligner: Aligner) -> None:
    """Word starts, with the words given."""
    errors = []
    unfit = 0
    for each in recordings:
        tokens = aligner.align(each.texts, each.samples, 0.0, each.language, mark_voice=False)
        unfit += tokens is None
        errors += [abs(a.start - b.start) for a, b in zip(tokens or (), each.words, strict=False)]
    median, p90 = 1000 * np.quantile(errors, (0.5, 0.9))
    print(f"{name}: {len(errors)} starts, median {median:.0f} ms, p90 {p90:.0f} ms, {unfit} unfit")


def second_pass(recordings: list[Recording], transcriber: Transcriber) -> list[list[Token]]:
    started = time.perf_counter()
    cpu_started = time.process_time()
    utterances = (
        (place, utterance)
        for place, each in enumerate(recordings)
        for utterance in utterances_in(each.samples)
    )
    heard = defaultdict(list)
    for window in transcriber.transcribe(utterances, recordings[0].language):
        for place, _, tokens in window:
            heard[place] += tokens
    seconds = sum(len(each.samples) for each in recordings) / RATE
    cpu = time.process_time() - cpu_started
    wall = time.perf_counter() - started
    print(f"  {seconds:.0f} s of sound took {cpu:.0f} s of CPU, and {wall:.0f} s on the clock")
    return [heard[place] for place in range(len(recordings))]


def live_pass(recording: Recording, recogniser: object) -> list[Token]:
    """As in a study: with the lean towards the game's words, and no hints from the board."""
    segmenter = Segmenter(recogniser)
    hearings = segmenter.feed(recording.samples, hurry=True) + segmenter.finish()
    finals = (each for each in hearings if isinstance(each, Speech) and each.final)
    return [word for each in finals for word in each.words]


def report_words(name: str, recordings: list[Recording], heard: list[list[Token]]) -> None:
    """Word errors leave out the fillers, which have a figure of their own."""
    errors = WordErrors()
    fillers = defaultdict(int)
    onsets = defaultdict(list)
    for each, tokens in zip(recordings, heard, strict=True):
        language = each.language
        said = [word for word in each.texts if not is_filler(word, language)]
        written = spoken(token.text for token in tokens if not is_filler(token.text, language))
        errors += count_errors(written, said)
        found = [t for t in tokens if t.text == VOICE or is_filler(t.text, language)]
        true = [word for word in each.words if is_filler(word.text, language)]
        for filler in true:
            texts = {token.text for token in found if _overlap(token, filler)}
            fillers["kept" if texts - {VOICE} else "marked" if texts else "lost"] += 1
        for token in found:
            if not any(_overlap(token, word) for word in true):
                fillers["false marks" if token.text == VOICE else "false fillers"] += 1
        if each.words[0].start is not None:
            close = bool(tokens) and abs(tokens[0].start - each.words[0].start) <= _ONSET_SECONDS
            onsets["filler" if each.words[0] in true else "word"].append(close)
    shares = {first: f"{sum(close)} of {len(close)}" for first, close in onsets.items()}
    estimated = sum(token.estimated for tokens in heard for token in tokens)
    print(f"  {name}: {errors}; {estimated} estimated times")
    print(f"    fillers {dict(fillers)}; onsets within 50 ms, by what comes first {shares}")


def report_silence(transcriber: Transcriber) -> None:
    time_axis = np.arange(20 * RATE) / RATE
    clicks = voices.noise(20, 0.001)
    clicks[:: RATE * 2 // 3] = 0.8
    sounds = {
        "zeros": voices.silence(20),
        "hiss": voices.noise(20, 0.05),
        "hum": sum(0.05 / n * np.sin(2 * np.pi * 50 * n * time_axis) for n in range(1, 9)),
        "clicks": clicks,
        "bursts of noise": voices.noise(20, 0.1) * (time_axis % 3 < 0.6) + voices.noise(20, 0.001),
    }
    recordings = [Recording(name, sound.astype(np.float32), ()) for name, sound in sounds.items()]
    print("No speech")
    for name, tokens in zip(sounds, second_pass(recordings, transcriber), strict=True):
        print(f"  {name}: {[token.text for token in tokens]}")


def _overlap(first: Token, second: Token) -> bool:
    return min(first.end, second.end) > max(first.start, second.start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--descriptions", type=int, default=80)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--times-only", action="store_true")
    parser.add_argument("--no-live", action="store_true", help="leave out the live recogniser")
    given = parser.parse_args()
    tuning = given.tuning
    descriptions = material.descriptions(given.corpora, given.descriptions, tuning=tuning)
    grid = material.grid(given.corpora, tuning=tuning)
    german = [each.in_a_quiet_room() for each in material.german(tuning=tuning)]
    sets = {
        "Descriptions, clean": [each.in_a_quiet_room() for each in descriptions],
        "Descriptions, noise at 15 dB": [each.in_noise(15) for each in descriptions],
        "GRID": grid,
    }
    aligner = Aligner()
    nicknames = [each.in_a_quiet_room() for each in material.nicknames(tuning=tuning)]
    for name, recordings in {**sets, "Nicknames": nicknames, "German": german}.items():
        report_times(name, recordings, aligner)
    if given.times_only:
        return
    transcriber = Transcriber(given.model, lambda activity, share: None, given.threads)
    recogniser = choose_engine("moonshine", "en").load()
    sets["Repetitions"] = [each.in_a_quiet_room() for each in material.repetitions(descriptions)]
    sets["Lone words"] = material.lone_words(given.corpora, tuning=tuning)
    for name, recordings in sets.items():
        print(name)
        if not given.no_live:
            report_words("live", recordings, [live_pass(each, recogniser) for each in recordings])
        report_words(transcriber.name, recordings, second_pass(recordings, transcriber))
    print("German")
    report_words(transcriber.name, german, second_pass(german, transcriber))
    report_silence(transcriber)


main()
