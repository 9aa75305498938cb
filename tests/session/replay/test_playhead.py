from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.game.state import state_after
from pentogame.locations import demo_session
from pentogame.records.log import LOG_NAME, read_log
from pentogame.session.replay.opening import open_session
from pentogame.session.replay.playhead import SPEEDS, Playhead
from pentogame.session.replay.seekable_log import SeekableLog
from pentogame.session.replay.tracks import round_track
from tests.support.played import SAMPLE, session
from tests.support.replays import eventful_study


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sessions")
    rounds = [("the red cross", "found")] * 20 + [("blue", None)]
    corpus = session(folder / "corpus", *rounds, kind="corpus")
    return {"game": demo_session(), "study": eventful_study(folder), "corpus": corpus}


@cache
def seekable_log_in(folder):
    return SeekableLog.read(folder)


class Silent:
    end = 0.0

    def __bool__(self):
        return False


def playhead_of(folder):
    now = [0.0]
    playhead = Playhead(seekable_log_in(folder), Silent(), lambda: now[0])

    def wait(seconds):
        now[0] += seconds
        playhead.tick()

    return playhead, wait


@given(
    st.sampled_from(["game", "study", "corpus"]),
    st.lists(st.floats(0, 4), max_size=25),
    st.sampled_from(SPEEDS),
    st.floats(0, 100),
)
def test_seeking_to_a_time_equals_playing_up_to_it(folders, kind, frames, speed, detour):
    (playing, wait), (seeking, _) = playhead_of(folders[kind]), playhead_of(folders[kind])
    playing.seek(0)
    playing.set_speed(speed)
    playing.play()
    for seconds in frames:
        wait(seconds)
    time, seekable_log = playing.moment.time, playing.seekable_log
    assert time == pytest.approx(min(sum(frames) * speed, playing.duration))
    seeking.seek(detour)
    seeking.seek(time)
    times = (
        seekable_log.times if seekable_log.paced else [event.t for event in seekable_log.log.events]
    )
    past = [event for event, t in zip(seekable_log.log.events, times, strict=True) if t <= time]
    assert seeking.state == playing.state == state_after(past or seekable_log.log.events[:1])


@pytest.mark.parametrize("kind", ["game", "study", "corpus"])
def test_the_state_after_every_event_can_be_reached(folders, kind):
    log = read_log(folders[kind])
    seekable_log = SeekableLog.of(log)
    for count in range(1, len(log.events) + 1):
        assert seekable_log.state_after(count) == state_after(log.events[:count])


def test_words_that_share_one_time_are_stepped_through_one_by_one(folders):
    playhead, _ = playhead_of(folders["corpus"])
    seen = []
    for forward in (True, True, True, False):
        playhead.step(playhead.seekable_log.word_stops, forward)
        seen.append(" ".join(playhead.state.round.tokens))
    assert seen == ["the", "the red", "the red cross", "the red"]


def test_a_step_shows_a_word_with_its_belief_and_a_taken_back_word_too():
    playhead, _ = playhead_of(demo_session())
    seen = set()
    for _ in playhead.seekable_log.word_stops:
        playhead.step(playhead.seekable_log.word_stops, True)
        played = playhead.state.round
        seen |= {(played.number, text) for text in played.tokens}
        assert not played.steps or played.steps[-1].belief
    revoked = [event for event in playhead.seekable_log.log.events if event.type == "revoke"]
    assert revoked
    assert {(e.round, e.text) for e in revoked if e.text != "<sil>"} <= seen


def test_the_timeline_holds_each_word_that_stayed_or_went():
    seekable_log = seekable_log_in(demo_session())
    for index, played in enumerate(seekable_log.rounds):
        words = round_track(seekable_log, index).words
        assert [w.token for w in words if not w.revoked] == [s.token for s in played.steps]
        adds = [e for e in seekable_log.log.events if e.type == "add" and e.round == played.number]
        assert len(words) == len(adds)


def test_jumping_visits_the_wrong_pick_and_the_flagged_round_and_goes_round(folders):
    playhead, _ = playhead_of(folders["study"])
    visited = []
    for _ in range(3):
        playhead.step_to_trouble(True)
        visited.append((playhead.state.round.number, len(playhead.state.round.ruled_out)))
    assert visited == [(1, 1), (2, 0), (1, 1)]


def test_playing_stops_at_the_end_and_then_starts_over(folders):
    playhead, wait = playhead_of(folders["game"])
    playhead.play()
    wait(1000)
    assert (playhead.playing, playhead.state) == (False, playhead.seekable_log.log.state)
    playhead.play()
    assert playhead.moment.count == 1


def test_a_log_cut_at_any_line_replays_to_its_last_event(tmp_path):
    lines = (SAMPLE / LOG_NAME).read_bytes().splitlines(keepends=True)
    for kept in range(1, len(lines)):
        (tmp_path / LOG_NAME).write_bytes(b"".join(lines[:kept]) + lines[kept][:9])
        opened = open_session(tmp_path)
        playhead = Playhead(opened.seekable_log, opened.sound)
        playhead.seek(playhead.duration)
        assert playhead.state == state_after(read_log(SAMPLE).events[:kept])
