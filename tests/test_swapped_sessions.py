"""The computer's rounds are kept like any other, and no reader takes them for the player's."""

import csv
import json
import shutil

import pytest
import soundfile
from pympi.Elan import Eaf

import pentogame as api
from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.state import state_after
from pentogame.locations import demo_session
from pentogame.records.corrections.layers import read_layer, with_newest_layer
from pentogame.records.examples import have_word_times
from pentogame.records.log import Log, read_log
from pentogame.session.learner import Learner
from pentogame.session.replay.what_if.meaning import Meanings
from pentogame.session.replay.what_if.rehear import Rehearing
from pentogame.session.replay.what_if.run import Choices, what_if
from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.words.tokens import spoken
from tests.support.command import pentogame, refusal
from tests.support.recorded import Praat, exported
from tests.support.swapping import SWAPPED_SAMPLE

LOG = read_log(SWAPPED_SAMPLE)
PLAYERS, COMPUTERS = LOG.state.rounds[::2], LOG.state.rounds[1::2]
SHOWN = [word for played in COMPUTERS for word in spoken(played.tokens)]


def test_training_and_evaluation_leave_them_out_and_say_so(tmp_path):
    examples = api.read_examples(SWAPPED_SAMPLE)
    assert [example.tokens for example in examples] == [p.player_tokens for p in PLAYERS]
    result = pentogame(
        "evaluate", SWAPPED_SAMPLE.with_name("study-log-1"), "--test", SWAPPED_SAMPLE, "--json"
    )
    assert json.loads(result.out)["rounds"] == 2
    assert "2 described by the computer" in result.err
    assert not have_word_times([LOG])  # the player's are estimated


def test_check_counts_every_round_and_only_the_players_words():
    health = json.loads(pentogame("check", SWAPPED_SAMPLE, "--json").out)
    words = sum(len(spoken(played.tokens)) for played in PLAYERS)
    assert (health["readable"], health["rounds"], health["words"]) == (True, 4, words)


def test_the_tables_say_who_described(tmp_path):
    out = exported(SWAPPED_SAMPLE, tmp_path / "out", "csv")

    def rows(name, **where):
        found = csv.DictReader((out / f"{name}.csv").read_text("utf-8-sig").splitlines())
        return [row for row in found if where.items() <= row.items()]

    turns = [(row["describer"], row["usable"]) for row in rows("rounds")]
    assert turns == [("player", "TRUE"), ("computer", "FALSE")] * 2
    assert " ".join(row["text"] for row in rows("rounds", describer="computer")).split() == SHOWN
    assert [row["word"] for row in rows("words", by="computer", is_pause="FALSE")] == SHOWN
    assert {row["round"] for row in rows("words", by="speaker") + rows("beliefs")} == {"1", "3"}
    assert [row["is_target"] for row in rows("actions", by="player")] == ["FALSE", "TRUE"]


def test_elan_has_them_on_a_tier_of_their_own_and_takes_the_file_back(tmp_path):
    folder = shutil.copytree(SWAPPED_SAMPLE, tmp_path / "s")
    path = exported(folder, tmp_path / "out", "eaf") / "s.eaf"
    tier = sorted(Eaf(str(path)).get_annotation_data_for_tier("computer words"))
    assert [text for _, _, text in tier] == SHOWN
    result = pentogame("correct", folder, path)
    assert (result.err, "covering 2 of 2 rounds; word error rate 0.0%" in result.out) == ("", True)


def test_a_correction_changes_only_the_players_rounds(tmp_path):
    folder = shutil.copytree(SWAPPED_SAMPLE, tmp_path / "s")
    grid = Praat(exported(folder, tmp_path / "out") / "s.TextGrid")
    start, end, _ = grid.intervals("computer words")[0]
    grid.type(grid.intervals("words")[0][0] + 0.01, "that").add(start, end, "mumble")
    result = pentogame("correct", folder, grid.type(start + 0.01, "x", "computer words").save())
    assert "computer described are left out: 'mumble'" in result.err
    assert "edits of the tier computer words are not read" in result.err
    log = read_log(folder)
    assert read_layer(log, "corrected-1").rounds.keys() == {1, 3}
    rounds = with_newest_layer(log).state.rounds
    assert (rounds[0].tokens[0], rounds[1::2]) == ("that", COMPUTERS)
    layer = folder / "corrections" / "corrected-1.json"
    layer.write_text(layer.read_text().replace('"3":', '"2":'))
    flags = "--to", "csv", "--out", tmp_path / "again", "--words", "corrected"
    assert "cannot be corrected" in refusal("export", folder, *flags)


def test_what_if_and_meanings_neither_hear_them_nor_learn_from_them():
    result = what_if(LOG, Choices())
    assert (result.scored_rounds, set(result.events)) == (2, {1, 3})
    assert "Rounds that the computer described are left out: 2." in result.cautions
    lessons = Learner({}).catch_up(LOG.state)
    assert [lesson.target for lesson in lessons] == [played.target for played in PLAYERS]
    third = state_after(e for e in LOG.events[:-1] if getattr(e, "round", 0) <= 3)
    meanings = Meanings(LOG, "default")
    meaning = meanings.explain(third, 0)
    assert (meaning.word, meaning.lessons, meaning.uses) == ("the", 1, 2)
    with pytest.raises(InputError, match="The computer said this word"):
        meanings.explain(LOG.state, 0)


def test_speech_in_them_is_not_recognised_again(tmp_path):
    start = COMPUTERS[0].started
    samples, rate = soundfile.read(demo_session() / "audio.wav")
    soundfile.write(
        tmp_path / "audio.wav", [0] * round(start * rate) + [*samples[: 2 * rate]], rate
    )
    events = [LOG.header, ev.AudioStarted(file="audio.wav", start=0), *LOG.events[1:]]
    cut = [event for event in events if event.t <= start + 2]
    rehearing = Rehearing(Log(tmp_path, LOG.header, cut, state_after(cut)))
    again = state_after(rehearing.events(Moonshine()))
    assert (again.round, rehearing.unrecorded_rounds) == (state_after(cut).round, 0)
