import tempfile
from itertools import pairwise
from pathlib import Path

import jellyfish
from hypothesis import given
from hypothesis import strategies as st

from pentogame.game import events as ev
from pentogame.records.corrections.file import CorrectedFile
from pentogame.records.corrections.layers import LayerToken, with_layer
from pentogame.records.corrections.next_layer import next_layer, save_layer, with_pauses
from pentogame.records.corrections.word_errors import count_errors
from pentogame.records.corrections.words import read_words
from pentogame.records.export.elan import read_eaf
from pentogame.records.export.praat import textgrid_bytes
from pentogame.records.export.sheets import sheets_of
from pentogame.records.log import read_log, write_log
from pentogame.records.textgrids import read_textgrid
from pentogame.words.tokens import Token, spoken
from tests.support.played import SCENE

LETTERS = st.text("abc", max_size=8)
SECONDS = st.sampled_from([0, 0.0004, 0.1, 0.5, 2])


@given(LETTERS, LETTERS)
def test_the_errors_are_the_edit_distance(raw, corrected):
    found = count_errors(list(raw), list(corrected))
    assert found.errors == jellyfish.levenshtein_distance(raw, corrected)
    assert len(raw) - found.insertions == len(corrected) - found.deletions
    assert min(found.deletions, found.insertions) >= 0


@st.composite
def sessions(draw):
    """Words that are untimed, of no length, overlapping, or earlier than their round."""
    events, now = [ev.SessionStarted(kind="play", language="en")], 3.0
    for number in range(1, draw(st.integers(1, 3)) + 1):
        events.append(ev.RoundStarted(t=now, round=number, scene=SCENE, target="p1"))
        for _ in range(draw(st.integers(0, 4))):
            now += draw(SECONDS)
            times = draw(st.sampled_from([(), (now - draw(SECONDS), now)]))
            token = Token(f"w{len(events)}", *times)
            events.append(ev.TokenAdded(t=now, round=number, token=token))
        events.append(ev.RoundEnded(t=now, round=number, outcome="found"))
        now += draw(SECONDS)
    return events


@given(sessions(), st.booleans())
def test_any_session_gives_strict_tiers_and_comes_back_with_only_the_edit(events, edited):
    with tempfile.TemporaryDirectory() as name:
        write_log(Path(name), events)
        log, path = read_log(Path(name)), Path(name) / "s.TextGrid"
        (sheet,) = sheets_of(log)
        path.write_bytes(textgrid_bytes(sheet).replace(b'"w2"', b'"new"' if edited else b'"w2"'))
        for _, intervals, _ in read_textgrid(path):
            assert (intervals[0].start, intervals[-1].end) == (0, sheet.seconds)
            assert all(a.start < a.end == b.start < b.end for a, b in pairwise(intervals))
        reading = read_words(CorrectedFile.read(path), sheet, "words", exported=True)
        after = with_layer(log, save_layer(log.folder, next_layer(log, {0: reading}, [])))
    assert all(a.t <= b.t for a, b in pairwise(after.events))
    assert edited or after.events == log.events
    for raw, corrected in zip(log.state.rounds, after.state.rounds, strict=True):
        wanted = ["new" if edited and word == "w2" else word for word in raw.tokens]
        assert sorted(spoken(corrected.tokens)) == sorted(wanted)


def test_lost_audio_is_no_hesitation():
    words = [LayerToken(token=Token("a", 0, 1), t=1), LayerToken(token=Token("b", 9, 10), t=10)]
    heard = with_pauses(words, [], [(1.4, 8.9)])
    assert [each.token.text for each in heard] == ["a", "<sil>", "b"]


def test_real_files_with_empty_intervals_and_many_tiers_open(corpora):
    grid = next(corpora.glob("pentoref/TAKECV_PENTOREF/**/*.TextGrid"))
    assert len(CorrectedFile.read(grid).needed_tier("a-utts")) > 20
    tiers = read_eaf(next(corpora.glob("elan/*.eaf")))
    assert sum(len(tier.intervals) for tier in tiers) > 2000
