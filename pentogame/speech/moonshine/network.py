"""Runs Moonshine's encoder and decoder, from the files in its makers' package.

Their own library gives only the likeliest token at each step, and the search needs the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pentogame.speech import packages
from pentogame.speech.samples import RATE, Samples

MODEL = "tiny-en"
SHORTEST = RATE // 8  # the encoder raises on much less
START = 1
END = 2

_EMPTY_CACHE = np.zeros((1, 8, 1, 36), np.float32)


@dataclass(frozen=True)
class Context:
    """What the decoder attends to: the encoded sound, and the tokens that it has been given."""

    arrays: dict[str, NDArray[np.generic]]
    begun: bool = False

    def of_first(self, count: int) -> "Context":
        """The context as it was after so many tokens."""
        arrays = {
            name: array[:, :, :count] if ".decoder." in name else array
            for name, array in self.arrays.items()
        }
        return Context(arrays, self.begun)


class Network:
    def __init__(self) -> None:
        packages.find_windows_runtime()
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # More threads only spin on a model this small, and starve the window.
        options.intra_op_num_threads = 1
        package = metadata.distribution("moonshine-voice")
        folder = Path(str(package.locate_file(f"moonshine_voice/assets/{MODEL}")))
        self._encoder, self._decoder = (
            onnxruntime.InferenceSession(str(folder / name), options, ["CPUExecutionProvider"])
            for name in ("encoder_model.ort", "decoder_model_merged.ort")
        )
        self._caches = [
            output.name.replace("present", "past_key_values")
            for output in self._decoder.get_outputs()[1:]
        ]
        self._pieces = _read_pieces((folder / "tokenizer.bin").read_bytes())
        self._tokens = {piece: token for token, piece in enumerate(self._pieces)}
        self.endings = [END, *(self._tokens[mark] for mark in (b".", b",", b"?", b"!"))]
        """The tokens that end a phrase."""

    def encode(self, audio: Samples) -> Context:
        mask = np.ones((1, len(audio)), np.int64)
        (encoded,) = self._encoder.run(None, {"input_values": audio[None], "attention_mask": mask})
        sound = {"encoder_hidden_states": encoded, "encoder_attention_mask": mask}
        return Context(sound | dict.fromkeys(self._caches, _EMPTY_CACHE))

    def step(self, context: Context, token: int) -> tuple[NDArray[np.float32], Context]:
        """The logit of each token that may follow `token`, and the context for it."""
        logits, context = self._decode(context, [token])
        return logits[-1], context

    def read(self, encoded: Context, tokens: Sequence[int]) -> tuple[list[int], Context]:
        """The likeliest token after each of `tokens`, in one pass from the start."""
        logits, context = self._decode(encoded, tokens)
        return logits.argmax(axis=1).tolist(), context

    def text(self, tokens: Sequence[int]) -> str:
        pieces = (self._pieces[token] for token in tokens)
        spelt = b"".join(b" " if _is_marker(piece) else piece for piece in pieces)
        return spelt.decode(errors="ignore").replace("▁", " ")

    def spellings(self, word: str) -> list[int]:
        """The tokens that each spell the whole word, in any case."""
        pieces = (f"▁{form}".encode() for form in (word, word.title(), word.upper()))
        return [self._tokens[piece] for piece in pieces if piece in self._tokens]

    def _decode(
        self, context: Context, tokens: Sequence[int]
    ) -> tuple[NDArray[np.float32], Context]:
        given = {
            "input_ids": np.array([tokens], np.int64),
            "use_cache_branch": np.array([context.begun]),
        }
        logits, *caches = self._decoder.run(None, context.arrays | given)
        # Only the first step makes the caches of the encoded sound. Later steps keep them.
        renewed = {
            name: cache
            for name, cache in zip(self._caches, caches, strict=True)
            if not context.begun or ".decoder." in name
        }
        return logits[0], Context(context.arrays | renewed, True)


def _is_marker(piece: bytes) -> bool:
    return piece.startswith(b"<") and piece.endswith(b">")


def _read_pieces(table: bytes) -> list[bytes]:
    """Read each token's bytes. They follow their count, which in this model fits in one byte."""
    pieces = []
    position = 0
    while position < len(table):
        end = position + 1 + table[position]
        pieces.append(table[position + 1 : end])
        position = end
    return pieces
