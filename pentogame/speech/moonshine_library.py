"""Loads and calls Moonshine's own library, without holding up the window's thread."""

import ctypes
import os
import sys
import threading

import numpy as np

from pentogame.speech.samples import RATE, Samples

MODEL = "tiny-en"
SHORTEST = RATE // 8  # the encoder raises on much less

_OPTIONS = {
    "vad_threshold": "0",  # the listener has found the speech already
    "identify_speakers": "false",
    "return_audio_data": "false",
}


class Library:
    """Any thread may call it. The package is pinned, which makes its private names safe to use."""

    def __init__(self) -> None:
        # More threads only spin on a model this small, and starve the window.
        os.environ.setdefault("MOONSHINE_ORT_SINGLE_THREAD", "1")
        from moonshine_voice import ModelArch, Transcriber, get_assets_path, get_model_path

        if sys.platform == "linux":
            # ctypes holds the interpreter while it opens a library, but not during a call.
            binary = get_assets_path().with_name("libmoonshine.so")
            ctypes.CDLL(None).dlopen(os.fsencode(binary), os.RTLD_NOW)
        folder = str(get_model_path(MODEL))
        self._transcriber = Transcriber(folder, ModelArch.TINY, options=_OPTIONS)
        self._lock = threading.Lock()
        self.text(np.full(SHORTEST, 0.5, np.float32))  # the first call is slow

    def text(self, audio: Samples) -> str:
        """`transcribe_without_streaming`, less its copying of the samples one by one in Python."""
        from moonshine_voice.errors import check_error
        from moonshine_voice.moonshine_api import TranscriptC

        transcriber, result = self._transcriber, ctypes.POINTER(TranscriptC)()
        samples = np.ctypeslib.as_ctypes(np.array(audio, np.float32))
        with self._lock:  # the next call frees the result
            check_error(
                transcriber._lib.moonshine_transcribe_without_streaming(
                    transcriber._handle, samples, len(audio), RATE, 0, ctypes.byref(result)
                )
            )
            return " ".join(line.text for line in transcriber._parse_transcript(result).lines)
