"""What the recogniser makes of one-word replies, lone names, other talk and babble.

python -m benchmarks.voice.hearing CORPORA [--tuning]    # some minutes
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.replies import BLIND, read_descriptions
from benchmarks.voice import other_talk
from benchmarks.voice.material import TUNING_VOICES
from benchmarks.voice.rounds import turns_drawn
from pentogame.describe.stored import load_vocabulary
from pentogame.scene.boards import BOARDS
from pentogame.session.hints import Hinter
from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.speech.samples import Samples
from pentogame.speech.segmenter import Segmenter
from pentogame.speech.sound_files import read_blocks
from pentogame.words.hearing import Hearing, Speech
from tests.support import voices

_YES_WORDS = {"yes", "yeah", "yep", "yup", "yea", "yah", "okay", "ok", "sure", "correct", "exactly"}
_TALKERS = (1, 2, 3, 4, 6, 12)
_BABBLE_SECONDS = 50
_PATIENCE_SECONDS = 4


class HintedEar:
    """Moonshine with the hints of a game's first round."""

    def __init__(self) -> None:
        self._recogniser = Moonshine()
        self.vocabulary = load_vocabulary("pentomino", "en")
        self.scene = BOARDS["pentomino"].deal(Random(1))
        self.hinter = Hinter(self._recogniser, self.vocabulary)
        self.hinter.prepare(self.scene, ())

    def hearings(self, audio: Samples) -> list[Hearing]:
        segmenter = Segmenter(self._recogniser)
        return segmenter.feed(audio, hurry=True) + segmenter.finish()

    def words(self, audio: Samples) -> list[str]:
        return [word.text for stretch in _finals(self.hearings(audio)) for word in stretch.words]


def print_report(corpora: Path, *, tuning: bool) -> None:
    ear = HintedEar()
    speakers = TUNING_VOICES if tuning else (voices.HELD_OUT,)
    for lines in (
        _replies(ear, corpora, tuning),
        _names(ear, speakers),
        _remarks(ear, speakers),
        _babble(ear, corpora, speakers, tuning),
        () if tuning else _blind_remarks(ear),
    ):
        for line in lines:
            print(line, flush=True)


def _replies(ear: HintedEar, corpora: Path, tuning: bool) -> Iterator[str]:
    """Every other speaker is for tuning. A clip is heard if it gives its word and no other."""
    files = sorted((corpora / "speech-commands").glob("*/*.wav"))
    speakers = sorted({_speaker(file) for file in files})[(0 if tuning else 1) :: 2]
    clips = [(file.parent.name, _read(file)) for file in files if _speaker(file) in speakers]
    said = Counter(word for word, _ in clips)
    for due in (True, False):
        ear.hinter.expect_reply(due)
        results = [(word, ear.words(clip)) for word, clip in clips]
        heard = Counter(word for word, words in results if words == [word])
        false_yes = sum(word != "yes" and not _YES_WORDS.isdisjoint(got) for word, got in results)
        yield (
            f"replies by {len(speakers)} people, {'after a' if due else 'with no'} question: "
            f"{heard.total() / len(clips):.1%} of {len(clips)} heard; "
            f"{false_yes} of {len(clips) - said['yes']} others taken for a yes; "
            + ", ".join(f"{word} {heard[word]}/{said[word]}" for word in said)
        )


def _names(ear: HintedEar, speakers: tuple[str, ...]) -> Iterator[str]:
    for kind, texts in (("lone names", other_talk.NAMES), ("fillers", other_talk.FILLERS)):
        results = [(text.split(), ear.words(clip)) for text, clip in _spoken(texts, speakers)]
        heard = sum(said == words for said, words in results)
        replies = sum(" ".join(words) in other_talk.REPLIES for _, words in results)
        yield f"{kind}: {heard} of {len(results)} heard, {replies} taken for a reply"


def _remarks(ear: HintedEar, speakers: tuple[str, ...]) -> Iterator[str]:
    right = 0
    total = 0
    for text, clip in _spoken(other_talk.REMARKS, speakers):
        matcher = SequenceMatcher(None, text.split(), ear.words(clip))
        right += sum(block.size for block in matcher.get_matching_blocks())
        total += len(text.split())
    yield f"remarks on other things: {right / total:.1%} of {total} words heard"


def _babble(
    ear: HintedEar, corpora: Path, speakers: tuple[str, ...], tuning: bool
) -> Iterator[str]:
    clips = [
        voices.say(f"{text}.", voice=voice) for text in other_talk.REMARKS for voice in speakers
    ]
    clips += map(_read, sorted((corpora / "grid").glob("*.wav"))[(0 if tuning else 1) :: 4])
    for talkers in _TALKERS:
        sound = other_talk.babble(clips, talkers, _BABBLE_SECONDS, talkers)
        hearings = ear.hearings(np.concatenate([sound, voices.silence(_PATIENCE_SECONDS)]))
        passed = [stretch for stretch in _finals(hearings) if stretch.words and not stretch.unclear]
        seconds = sum(stretch.end - stretch.start for stretch in passed)
        picks, questions = turns_drawn(hearings, ear.scene, ear.vocabulary.model)
        yield (
            f"babble of {talkers if talkers > 1 else 'one, backwards'}: {seconds:.0f} of "
            f"{_BABBLE_SECONDS} s passed as clear words; {picks} picks, {questions} questions"
        )


def _blind_remarks(ear: HintedEar) -> Iterator[str]:
    remarks = read_descriptions(BLIND / "remarks.jsonl")
    texts = [remark["text"] for remark in remarks if remark["language"] == "en"]
    turns = []
    for text in texts:
        sound = voices.say(0.4, f"{text}.", _PATIENCE_SECONDS, voice=voices.HELD_OUT)
        turns.append(turns_drawn(ear.hearings(sound), ear.scene, ear.vocabulary.model))
    picks = sum(picked > 0 for picked, _ in turns)
    questions = sum(asked > 0 for _, asked in turns)
    yield f"blind remarks: {picks} of {len(texts)} draw a pick, and {questions} a question"


def _finals(hearings: list[Hearing]) -> list[Speech]:
    return [hearing for hearing in hearings if isinstance(hearing, Speech) and hearing.final]


def _spoken(texts: tuple[str, ...], speakers: tuple[str, ...]) -> Iterator[tuple[str, Samples]]:
    """Each text in each voice, clean and in noise."""
    for text in texts:
        for voice in speakers:
            clip = voices.say(0.4, f"{text}.", 0.4, voice=voice)
            yield text, clip
            yield text, voices.with_noise(clip)


def _speaker(file: Path) -> str:
    return file.name.split("_")[0]


def _read(file: Path) -> Samples:
    return np.concatenate(list(read_blocks(file, seconds=1)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.voice.hearing")
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--tuning", action="store_true", help="the speakers that tuning may use")
    arguments = parser.parse_args()
    print_report(arguments.corpora, tuning=arguments.tuning)
