"""Synthetic speech in which the end of every word is known, with hesitations put in."""

import hashlib
import io
import json
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate
from random import Random
from typing import Any

import numpy as np
import soxr

from pentogame.speech.samples import RATE, Samples
from pentogame.storage import replace_file
from tests.support import voices

_FADE = RATE // 200
_HESITATION_SECONDS = (0.4, 1.4)
_WORDS_PER_HESITATION = 10


@dataclass(frozen=True)
class Clip:
    """Speech with no silence before or after it. Times are seconds from its start."""

    samples: Samples
    words: tuple[str, ...]
    ends: tuple[float, ...]
    hesitations: tuple[tuple[float, float], ...] = ()

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def spoken_clip(words: tuple[str, ...], voice: str, random: Random) -> Clip:
    """Synthesise speech at a varying pace, so that a name said twice is not the same sound."""
    length = round(random.uniform(0.95, 1.25), 2)
    name = hashlib.sha256(f"{length} {' '.join(words)}".encode()).hexdigest()[:24]
    kept = voices.CACHE / "aligned" / voice / f"{name}.npz"
    if not kept.exists():
        samples, ends = _synthesise(words, voice, length)
        buffer = io.BytesIO()
        np.savez(buffer, samples=samples.astype(np.float16), ends=ends)
        replace_file(kept, buffer.getvalue())
    with np.load(kept) as stored:
        return Clip(stored["samples"].astype(np.float32), words, tuple(stored["ends"].tolist()))


def hesitant(clip: Clip, random: Random) -> Clip:
    """Add a silence after one word in ten, wherever in the phrase that falls."""
    for index in range(len(clip.words) - 1):
        if random.random() < 1 / _WORDS_PER_HESITATION:
            start = clip.ends[index]
            seconds = round(random.uniform(*_HESITATION_SECONDS), 2)
            before, after = np.split(clip.samples.copy(), [round(start * RATE)])
            before[-_FADE:] *= np.linspace(1, 0, len(before[-_FADE:]))
            after[:_FADE] *= np.linspace(0, 1, len(after[:_FADE]))
            clip = replace(
                clip,
                samples=np.concatenate([before, voices.silence(seconds), after]),
                ends=tuple(end + seconds if i > index else end for i, end in enumerate(clip.ends)),
                hesitations=(*clip.hesitations, (start, start + seconds)),
            )
    return clip


def _synthesise(words: tuple[str, ...], name: str, length: float) -> tuple[Samples, list[float]]:
    from piper import SynthesisConfig

    piper = _piper(name)
    steady = SynthesisConfig(length_scale=length, noise_scale=0, noise_w_scale=0, volume=0.5)
    (chunk,) = piper.synthesize(" ".join(words) + ".", steady, include_alignments=True)
    samples = soxr.resample(chunk.audio_float_array, chunk.sample_rate, RATE)
    first, last = np.flatnonzero(np.abs(samples) > 0.02 * np.abs(samples).max())[[0, -1]]
    phonemes = chunk.phoneme_alignments
    times = np.cumsum([phoneme.num_samples for phoneme in phonemes]) / chunk.sample_rate
    # The phonemiser runs some words together, so each word's own phonemes are matched up.
    alone = [[p for sentence in piper.phonemize(word) for p in sentence] for word in words]
    said = [phoneme.phoneme for phoneme in phonemes]
    matcher = SequenceMatcher(None, [p for word in alone for p in word], said, autojunk=False)
    pairs = [(a + i, b + i) for a, b, size in matcher.get_matching_blocks() for i in range(size)]
    lasts = np.interp([count - 1 for count in accumulate(map(len, alone))], *np.array(pairs).T)
    ends = np.clip(times[np.rint(lasts).astype(int)] - first / RATE, 0.02, (last - first) / RATE)
    return samples[first : last + 1], ends.tolist()


@cache
def _piper(name: str) -> Any:
    import onnx
    import onnxruntime
    from piper import PiperConfig, PiperVoice
    from piper.patch_voice_with_alignment import add_alignment_output

    voices.fetch_voice(name)
    path = voices.voice_file(name)
    model = onnx.load(path)
    add_alignment_output(model)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(path.with_suffix(".onnx.json").read_text("utf-8")))
    return PiperVoice(onnxruntime.InferenceSession(model.SerializeToString(), options), config)
