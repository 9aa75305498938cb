"""The rows that do not depend on the machine's speed: accuracy, turn-taking and the highlight."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from benchmarks.live.bare import bare_words
from benchmarks.voice import material, rounds
from benchmarks.voice.material import Case
from pentogame.describe.phrasing import learn_phrasing
from pentogame.describe.stored import load_vocabulary
from pentogame.describe.vocabulary import Vocabulary
from pentogame.resolve.default.model import DefaultModel
from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.training_data.recipes import (
    expected_words,
    speakable_examples,
    training_examples,
    worth_of_speaker,
)
from tests.support.voices import HELD_OUT

Track = list[tuple[float, str | None]]


@dataclass(frozen=True)
class Outcome:
    voice: str
    typed: bool
    spoken: bool
    bare: bool
    unclear: bool
    played: rounds.Played
    changes: tuple[int, ...]
    """Changes of the game's highlight, and of arg max."""
    settled: tuple[float, ...]
    """When each came to the target for good, in seconds, or NaN."""


def print_report(corpora: Path, *, tuning: bool, hawkins: bool = True) -> None:
    names = ("hawkins", "pentomino") if hawkins else ("pentomino",)
    jobs = [(name, noisy) for name in names for noisy in (False, True)]
    halves = Parallel(n_jobs=2)(delayed(_run)(name, corpora, tuning) for name, _ in jobs[::2])
    for (name, noisy), outcomes in zip(jobs, [o for half in halves for o in half], strict=True):
        for held_out, voices in enumerate(("tuning voices", "held-out voice")):
            if part := [o for o in outcomes if (o.voice == HELD_OUT) == held_out]:
                print(f"\n{name}, {voices}, {'noise' if noisy else 'clean'}: {len(part)} rounds")
                print(*(f"  {line}" for line in _lines(part)), sep="\n", flush=True)


def _run(name: str, corpora: Path, tuning: bool) -> list[list[Outcome]]:
    if name == "hawkins":
        speakers = material.held_out_speakers(corpora)
        examples = training_examples("en", "tangram", corpora, without_speakers=speakers)
        model = DefaultModel.fit(examples, "en")
        said = [
            e for e in speakable_examples("en", "tangram", corpora) if e.speaker not in speakers
        ]
        phrasing = learn_phrasing(said, model.background, "en", worth_of_speaker)
        vocabulary = Vocabulary(model, phrasing, "en")
        recogniser = Moonshine(expected_words(corpora, without_speakers=speakers))
        cases = material.hawkins_cases(corpora, tuning=tuning)
    else:
        vocabulary = load_vocabulary("pentomino", "en")
        recogniser = Moonshine()
        cases = material.pentomino_cases(tuning=tuning)
    return [_outcomes(vocabulary, recogniser, cases, noisy) for noisy in (False, True)]


def _outcomes(
    vocabulary: Vocabulary, recogniser: Moonshine, cases: list[Case], noisy: bool
) -> list[Outcome]:
    model = vocabulary.model
    heard = rounds.hear_in_turn(cases, noisy, recogniser, vocabulary)
    said = [h.tokens for h in heard]
    bare_said = [bare_words(rounds.audio_of(case, noisy)) for case in cases]
    typed, spoken, bare = (
        rounds.ranked_first(model, cases, words)
        for words in ([case.example.tokens for case in cases], said, bare_said)
    )
    outcomes = []
    for i, resolver in rounds.in_turn(model, cases, said):
        tracks = rounds.highlights(heard[i], resolver)
        changes = tuple(len(track) - 1 for track in tracks)
        settled = tuple(_settled(track, cases[i].example.target) for track in tracks)
        played = rounds.play(heard[i], resolver)
        voice = cases[i].voice
        unclear = heard[i].unclear
        outcomes.append(
            Outcome(voice, typed[i], spoken[i], bare[i], unclear, played, changes, settled)
        )
    return outcomes


def _settled(track: Track, target: str) -> float:
    time, piece = track[-1]
    return time if piece == target else np.nan


def _lines(outcomes: Sequence[Outcome]) -> Iterable[str]:
    typed, spoken, bare = np.mean([(o.typed, o.spoken, o.bare) for o in outcomes], axis=0)
    yield (
        f"accuracy: typed {typed:.3f}, by voice {spoken:.3f} ({100 * (spoken - typed):+.1f}), "
        f"bare recogniser {bare:.3f} ({100 * (bare - typed):+.1f})"
    )
    yield f"with an unclear stretch: {np.mean([o.unclear for o in outcomes]):.3f}"
    played = [o.played for o in outcomes]
    won, asked, early = np.mean([(p.won, p.asked, p.wrong_while_hesitating) for p in played], 0)
    response = np.median([p.response for p in played if p.response and p.response > 0])
    pick = np.median([p.response for p in played if p.picked and p.response and p.response > 0])
    yield (
        f"won at once {won:.3f}, asked {asked:.3f}, wrong while hesitating {early:.3f}, "
        f"median response {response:.2f} s, to a pick {pick:.2f} s"
    )
    ours, plain = np.mean([o.changes for o in outcomes], axis=0)
    settled = np.array([o.settled for o in outcomes])
    first, first_plain = settled[~np.isnan(settled).any(axis=1)].mean(axis=0)
    ends, ends_plain = (~np.isnan(settled)).mean(axis=0)
    yield (
        f"highlight against arg max: changes {ours:.2f} / {plain:.2f} = {ours / plain:.2f}, "
        f"first final {first:.2f} / {first_plain:.2f} s = {first / first_plain:.2f}, "
        f"right in the end {ends:.3f} / {ends_plain:.3f}"
    )
