"""The default resolver's trained model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pentogame.resolve.calibration import Mix
from pentogame.resolve.default.background import Background
from pentogame.resolve.default.features import FeatureSpace
from pentogame.resolve.default.phrases import CueReader
from pentogame.resolve.default.resolver import PRIOR_MIX, DefaultResolver
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Arrays, Model, pack_texts, unpack_texts
from pentogame.words.language import FORMAT_1_LANGUAGES, Language, language_named
from pentogame.words.vectors import vectors_for

# Weights are stored in steps this fine. Most then become 0, which compresses well.
_WEIGHT_STEP = 1 / 256
# A word is an everyday word if it occurs in this share of the training rounds.
_EVERYDAY_FREQUENCY = 0.008


@dataclass(frozen=True)
class DefaultModel(Model):
    background: Background
    adapted_mix: Mix
    plain_mix: Mix
    blind_mix: Mix
    """With adaptation, where the background knows none of the figures."""

    @classmethod
    def fit(cls, examples: Sequence[Example], language: str, *, hesitations: bool = True) -> Self:
        from pentogame.resolve.default.training import Training

        training = Training(examples, language, hesitations)
        return cls(training.background(), *training.mixes())

    def resolver(self, *, adapt: bool = True, weight: bool = True) -> DefaultResolver:
        """`weight` changes nothing: a word's weights already say how much it tells."""
        if not adapt:
            return DefaultResolver(self.background, self.plain_mix, adapt=False)
        return DefaultResolver(
            self.background, self.adapted_mix, adapt=True, blind_mix=self.blind_mix
        )

    def is_everyday(self, word: str) -> bool:
        return self.background.word_frequency(word) >= _EVERYDAY_FREQUENCY

    def to_arrays(self) -> Arrays:
        background = self.background
        return {
            "cues": pack_texts(background.reader.language.entries()),
            "feature_names": pack_texts(background.space.names),
            "units": pack_texts(background.units),
            "weights": np.rint(background.weights / _WEIGHT_STEP).astype(np.int16),
            "frequencies": background.frequencies.astype(np.float32),
            "leaving_words": pack_texts(background.leaving),
            "leaving": np.array(list(background.leaving.values())),
            "mixes": np.array([np.append(*mix) for mix in (self.adapted_mix, self.plain_mix)]),
            "blind_mix": np.append(*self.blind_mix),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> Self:
        units = unpack_texts(arrays["units"])
        leaving_words = unpack_texts(arrays["leaving_words"])
        # A model is read with the cues that it was trained with. Format 1 did not store them.
        is_format_1 = "features" in arrays
        space = FeatureSpace(unpack_texts(arrays["features" if is_format_1 else "feature_names"]))
        if is_format_1:
            cues = language_named(language, FORMAT_1_LANGUAGES)
        else:
            cues = Language.of_entries(unpack_texts(arrays["cues"]))
        background = Background(
            CueReader(cues),
            space,
            {unit: row for row, unit in enumerate(units)},
            arrays["weights"].reshape(len(units), len(space.aspects)) * np.float32(_WEIGHT_STEP),
            arrays["frequencies"].reshape(len(units)),
            dict(zip(leaving_words, arrays["leaving"].tolist(), strict=True)),
            vectors=None if is_format_1 else vectors_for(language),
            guesses_words=not is_format_1,
        )
        mixes = arrays["mixes"].reshape(2, len(PRIOR_MIX) + 1)
        adapted_mix, plain_mix = (Mix(row[:-1], float(row[-1])) for row in mixes)
        blind = mixes[0] if is_format_1 else arrays["blind_mix"].reshape(len(PRIOR_MIX) + 1)
        return cls(background, adapted_mix, plain_mix, Mix(blind[:-1], float(blind[-1])))
