"""The recognition thread when audio is lost, the computer lags or the recogniser raises."""

import pytest

from pentogame.speech.placing import AudioBlock
from pentogame.speech.recognition import HOPELESS_LAG_SECONDS, Recognition
from pentogame.speech.samples import RATE
from pentogame.speech.status import EarStatus
from pentogame.words.hearing import Gap, Silence, Speech
from tests.support.hearings import assert_well_formed, finals
from tests.support.voices import say, silence


def recognise(recogniser, *clips):
    """Each clip comes with the second that it starts at. All is queued before any is heard."""
    news = []
    recognition = Recognition(recogniser, news.append)
    for second, clip in clips:
        for offset in range(0, len(clip), 512):
            recognition.put(AudioBlock(second * RATE + offset, clip[offset : offset + 512]))
    recognition.start()
    recognition.close()
    assert_well_formed([item for item in news if isinstance(item, Speech | Silence)])
    return news


def test_a_gap_ends_the_stretch_and_later_words_keep_their_times(counter):
    clip = say("the red one")
    news = recognise(counter, (0, clip), (60, clip))
    (gap,) = [item for item in news if isinstance(item, Gap)]
    assert (gap.start, gap.time) == pytest.approx((len(clip) / RATE, 60), abs=0.001)
    assert [final.start for final in finals(news)] == pytest.approx([0, 60], abs=0.12)


def test_a_hopeless_backlog_is_skipped_and_owned_up_to(counter):
    news = recognise(counter, (0, silence(HOPELESS_LAG_SECONDS + 1)))
    assert news[0].kind == "recogniser-behind"
    assert all(item.time > HOPELESS_LAG_SECONDS for item in news if isinstance(item, Silence))


def test_a_recogniser_that_raises_is_restarted_and_hears_the_next_words(counter):
    counter.broken = True
    news = recognise(counter, (0, say("red", 0.5, "the red one")))
    (status,) = [item for item in news if isinstance(item, EarStatus)]
    assert status.kind == "recogniser-failed" and "out of memory" in status.message
    assert [bool(final.words) for final in finals(news)] == [False, True]


def test_deafness_ends_the_stretch_and_audio_lost_during_it_is_still_owned_up_to(counter):
    clip, news = say("the red one")[: RATE // 2], []
    recognition = Recognition(counter, news.append)
    for second, withheld in [(0, False), (0.5, True), (2, True), (2.5, False)]:
        recognition.put(AudioBlock(round(second * RATE), clip, withheld))
    recognition.start()
    recognition.close()
    gaps = [item for item in news if isinstance(item, Gap)]
    assert gaps == [Gap(1, 0.5, lost=False), Gap(2, 1, lost=True), Gap(2.5, 2, lost=False)]
    assert [final.start for final in finals(news)] == pytest.approx([0, 2.5], abs=0.12)
    assert news.index(finals(news)[0]) < news.index(gaps[0])
