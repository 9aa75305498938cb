"""Hears a session's recordings again, and gives its events with the new words for the old."""

import heapq
from bisect import bisect_right
from collections.abc import Iterator

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import DeafSpell
from pentogame.records.audio import wav_seconds
from pentogame.records.log import Log
from pentogame.session.replay.what_if.rehear_round import RoundHearing
from pentogame.session.replay.what_if.rerun import Progress
from pentogame.speech.engines import choose_engine
from pentogame.speech.listener import Listener
from pentogame.speech.recogniser import Recogniser
from pentogame.speech.samples import RATE
from pentogame.speech.sound_files import read_blocks
from pentogame.words.hearing import Hearing, Speech

_BLOCK_SECONDS = 0.25
# A recording can begin a moment after its first round, and a crash loses its last second.
_SLACK_SECONDS = 1.0
_WORDS = ev.TokenAdded | ev.TokenRevoked | ev.TokensCommitted


def rehear(log: Log, engine: str, progress: Progress) -> tuple[list[ev.Event], int]:
    """Also gives the number of rounds that keep their words, being typed or not recorded.

    The computer's rounds keep theirs too, uncounted: what was said in them was no description.
    """
    if not log.state.audio:
        raise InputError("This session has no audio, so there is nothing to recognise again.")
    spans = [(a.start, a.start + wav_seconds(log.folder / a.file)) for a in log.state.audio]
    parts: list[list[ev.Event]] = [[]]
    for event in log.events:
        if isinstance(event, ev.RoundStarted):
            parts.append([])
        parts[-1].append(event)
    played = log.state.rounds
    deaf = log.state.deaf
    starts = [one.started for one in played]
    lasts = [*starts[1:], log.state.time]
    rounds = [
        RoundHearing(log, one, part, last, deaf)
        if not one.computer_describes and _recorded(one.started, one.ended or last, spans)
        else None
        for one, part, last in zip(played, parts[1:], lasts, strict=False)
    ]
    if not any(rounds):
        raise InputError("No round of this session is wholly recorded.")
    recogniser = choose_engine(engine, log.header.language).load()
    # A sound file is played from a moment before the first round, and may begin with a word.
    from_file = any(isinstance(e, ev.InputChosen) and e.source == "file" for e in parts[0])
    for hearing in _hearings(log, spans, deaf, recogniser, progress):
        began = hearing.start if isinstance(hearing, Speech) else hearing.time
        place = max(bisect_right(starts, began), from_file) - 1
        if place >= 0 and (listening := rounds[place]):
            listening.hear(hearing)
    events = list(parts[0])
    for part, heard in zip(parts[1:], rounds, strict=True):
        if heard:
            rest = (event for event in part[1:] if not isinstance(event, _WORDS))
            events += [part[0], *heapq.merge(heard.finish(), rest, key=lambda event: event.t)]
        else:
            events += part
    return events, rounds.count(None) - sum(one.computer_describes for one in played)


def _recorded(start: float, end: float, spans: list[tuple[float, float]]) -> bool:
    heard = sum(max(min(end, stop) - max(start, begin), 0) for begin, stop in spans)
    return heard > 0 and heard >= end - start - _SLACK_SECONDS


def _hearings(
    log: Log,
    spans: list[tuple[float, float]],
    deaf: list[DeafSpell],
    recogniser: Recogniser,
    progress: Progress,
) -> Iterator[Hearing]:
    total, done = sum(end - start for start, end in spans), 0.0
    for audio, (now, end) in zip(log.state.audio, spans, strict=True):
        if end == now:
            continue
        listener = Listener(recogniser, now)
        for block in read_blocks(log.folder / audio.file, _BLOCK_SECONDS):
            progress(min(done / total, 1.0))
            samples, seconds = block.copy(), len(block) / RATE
            # Muted, or a prompt and the words right after it would be heard as one stretch.
            for spell in deaf:
                if spell.start < now + seconds and spell.end > now:
                    first, last = max(spell.start - now, 0), min(spell.end - now, seconds)
                    samples[round(first * RATE) : round(last * RATE)] = 0
            yield from listener.feed(samples)
            now, done = now + seconds, done + seconds
        yield from listener.finish()
