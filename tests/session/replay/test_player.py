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
def recording_in(folder):
    return SeekableLog.read(folder)


class Silent:
    end = 0.0

    def __bool__(self):
        return False


def player_of(folder):
    now = [0.0]
    player = Playhead(recording_in(folder), Silent(), lambda: now[0])

    def wait(seconds):
        now[0] += seconds
        player.tick()

    return player, wait


@given(
    st.sampled_from(["game", "study", "corpus"]),
    st.lists(st.floats(0, 4), max_size=25),
    st.sampled_from(SPEEDS),
    st.floats(0, 100),
)
def test_seeking_to_a_time_equals_playing_up_to_it(folders, kind, frames, speed, detour):
    (playing, wait), (seeking, _) = player_of(folders[kind]), player_of(folders[kind])
    playing.seek(0)
    playing.set_speed(speed)
    playing.play()
    for seconds in frames:
        wait(seconds)
    time, recording = playing.moment.time, playing.recording
    assert time == pytest.approx(min(sum(frames) * speed, playing.duration))
    seeking.seek(detour)
    seeking.seek(time)
    times = recording.times if recording.paced else [event.t for event in recording.log.events]
    past = [event for event, t in zip(recording.log.events, times, strict=True) if t <= time]
    assert seeking.state == playing.state == state_after(past or recording.log.events[:1])


@pytest.mark.parametrize("kind", ["game", "study", "corpus"])
def test_the_state_after_every_event_can_be_reached(folders, kind):
    log = read_log(folders[kind])
    recording = SeekableLog.of(log)
    for count in range(1, len(log.events) + 1):
        assert recording.state_after(count) == state_after(log.events[:count])


def test_words_that_share_one_time_are_stepped_through_one_by_one(folders):
    player, _ = player_of(folders["corpus"])
    seen = []
    for forward in (True, True, True, False):
        player.step(player.recording.word_stops, forward)
        seen.append(" ".join(player.state.round.tokens))
    assert seen == ["the", "the red", "the red cross", "the red"]


def test_a_step_shows_a_word_with_its_belief_and_a_taken_back_word_too():
    player, _ = player_of(demo_session())
    seen = set()
    for _ in player.recording.word_stops:
        player.step(player.recording.word_stops, True)
        played = player.state.round
        seen |= {(played.number, text) for text in played.tokens}
        assert not played.steps or played.steps[-1].belief
    revoked = [event for event in player.recording.log.events if event.type == "revoke"]
    assert revoked
    assert {(e.round, e.text) for e in revoked if e.text != "<sil>"} <= seen


def test_the_timeline_holds_each_word_that_stayed_or_went():
    recording = recording_in(demo_session())
    for index, played in enumerate(recording.rounds):
        words = round_track(recording, index).words
        assert [w.token for w in words if not w.revoked] == [s.token for s in played.steps]
        adds = [e for e in recording.log.events if e.type == "add" and e.round == played.number]
        assert len(words) == len(adds)


def test_jumping_visits_the_wrong_pick_and_the_flagged_round_and_goes_round(folders):
    player, _ = player_of(folders["study"])
    visited = []
    for _ in range(3):
        player.step_to_trouble(True)
        visited.append((player.state.round.number, len(player.state.round.ruled_out)))
    assert visited == [(1, 1), (2, 0), (1, 1)]


def test_playing_stops_at_the_end_and_then_starts_over(folders):
    player, wait = player_of(folders["game"])
    player.play()
    wait(1000)
    assert (player.playing, player.state) == (False, player.recording.log.state)
    player.play()
    assert player.moment.count == 1


def test_a_log_cut_at_any_line_replays_to_its_last_event(tmp_path):
    lines = (SAMPLE / LOG_NAME).read_bytes().splitlines(keepends=True)
    for kept in range(1, len(lines)):
        (tmp_path / LOG_NAME).write_bytes(b"".join(lines[:kept]) + lines[kept][:9])
        opened = open_session(tmp_path)
        player = Playhead(opened.recording, opened.sound)
        player.seek(player.duration)
        assert player.state == state_after(read_log(SAMPLE).events[:kept])
