"""The limit: Moonshine's own streaming, with a result every 0.2 s and nothing around it."""

import os
import time
from functools import cache
from typing import Any

from benchmarks.live.programmes import Programme
from benchmarks.live.trace import Trace
from pentogame.speech.moonshine.network import MODEL
from pentogame.speech.samples import RATE, Samples
from pentogame.words.tokens import split_words

_INTERVAL = 0.2
_BLOCK = round(_INTERVAL * RATE) + 1  # or rounding makes the library leave out updates


def hear_bare(programme: Programme) -> Trace:
    """Recognise without waiting in real time.

    A block counts as taken up once it is due and the one before it is done.
    """
    shown = []
    cpu = [(0.0, 0.0)]
    for start, passage in programme.timed():
        lines: dict[int, str] = {}
        stream = _transcriber().create_stream(update_interval=_INTERVAL)
        stream.add_listener(lambda e, lines=lines: lines.update({e.line.line_id: e.line.text}))
        stream.start()
        clock = start
        for offset in range(0, len(passage.samples), _BLOCK):
            block = passage.samples[offset : offset + _BLOCK]
            due = start + (offset + len(block)) / RATE
            began = time.perf_counter()
            used = time.process_time()
            stream.add_audio(block.tolist(), RATE)
            clock = max(clock, due) + time.perf_counter() - began
            cpu.append((due, cpu[-1][1] + time.process_time() - used))
            shown.append((clock, split_words(" ".join(lines.values()))))
        stream.stop()
        stream.close()
    return Trace(programme, shown, cpu)


def bare_words(audio: Samples) -> tuple[str, ...]:
    """What the library makes of a whole clip, with its own pause detection."""
    lines = _transcriber().transcribe_without_streaming(audio.tolist(), RATE).lines
    return tuple(split_words(" ".join(line.text for line in lines)))


@cache
def _transcriber() -> Any:
    os.environ["MOONSHINE_ORT_SINGLE_THREAD"] = "1"
    from moonshine_voice import ModelArch, Transcriber, get_model_path

    options = {"transcription_interval": str(_INTERVAL), "identify_speakers": "false"}
    transcriber = Transcriber(str(get_model_path(MODEL)), ModelArch.TINY, options=options)
    transcriber.transcribe_without_streaming([0.01] * RATE, RATE)
    return transcriber
