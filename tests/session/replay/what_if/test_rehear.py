"""The demo's synthetic speech, heard again by the real recogniser."""

import pytest
import soundfile

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.state import state_after
from pentogame.locations import demo_session
from pentogame.records.log import Log, read_log, write_log
from pentogame.session.replay.what_if.rehear import Rehearing
from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.words.tokens import spoken
from tests.support.histories import played_game
from tests.support.studies import write_study

DEMO = read_log(demo_session())


def heard(folder, events, seconds):
    """The words of each round, with the recording cut after `seconds`."""
    samples, rate = soundfile.read(DEMO.folder / "audio.wav")
    soundfile.write(folder / "audio.wav", samples[: round(seconds * rate)], rate)
    events = sorted(events, key=lambda event: event.t)
    log = Log(folder, DEMO.header, events, state_after(events))
    rehearing = Rehearing(log)
    again = list(rehearing.events(Moonshine()))
    assert [event.t for event in again] == sorted(event.t for event in again)
    return [
        spoken(played.tokens) for played in state_after(again).rounds
    ], rehearing.unrecorded_rounds


def test_replies_are_no_words_and_unrecorded_rounds_keep_theirs(tmp_path):
    assert any(event.type == "answer" and event.heard == "yes" for event in DEMO.events)
    second, later = DEMO.state.rounds[1], DEMO.state.rounds[2:]
    events = [e for e in DEMO.events if e.type not in ("add", "revoke", "commit") or e.round > 2]
    words, unheard = heard(tmp_path, events, second.ended)
    assert "dragon" in words[0] and words[1][-1] == "one"
    assert unheard == 3 and words[2:] == [spoken(played.tokens) for played in later]


@pytest.mark.parametrize(
    "deaf",
    [
        (ev.Paused(t=1.8), ev.Resumed(t=4)),
        (ev.PromptStarted(t=1.8, text="Which one?", sound="which.wav"), ev.PromptEnded(t=4)),
    ],
)
def test_what_is_said_in_a_pause_or_under_a_prompt_does_not_count(tmp_path, deaf):
    words, _ = heard(tmp_path, [*DEMO.events, *deaf], 4.5)
    assert words[0][-1] == "dragon"


@pytest.mark.parametrize("stated_in", ["log", "study file"])
def test_with_headphones_what_is_said_under_a_prompt_counts(tmp_path, stated_in):
    headphones = True if stated_in == "log" else None
    prompt = ev.PromptStarted(t=1.8, text="Which one?", sound="which.wav", headphones=headphones)
    write_log(tmp_path, sorted([*DEMO.events, prompt, ev.PromptEnded(t=4)], key=lambda e: e.t))
    if stated_in == "study file":
        write_study(tmp_path, headphones=True)
    words, _ = heard(tmp_path, read_log(tmp_path).events, 4.5)
    assert "bottom" in words[0]


def test_a_stretch_goes_to_the_round_in_which_it_began(tmp_path):
    first = next(event for event in DEMO.events if event.type == "round")
    events = [
        *DEMO.events[:3],
        first,
        ev.RoundEnded(t=0.8, round=1, outcome="skipped"),
        first.model_copy(update={"t": 0.9, "round": 2}),
        ev.RoundEnded(t=4.2, round=2, outcome="skipped"),
    ]
    words, _ = heard(tmp_path, events, 4.5)
    assert words[0][-1] == "dragon" and "dragon" not in words[1] and "bottom" in words[1]


def test_a_session_without_audio_says_so(tmp_path):
    with pytest.raises(InputError, match="no audio"):
        Rehearing(played_game(tmp_path, ["describe"]))
