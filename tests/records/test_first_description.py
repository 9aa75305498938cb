"""The first description's measures, from studies as they are run to rounds.csv."""

import pandas
import pytest

from pentogame.session import commands
from tests.support.lab import Lab
from tests.support.paths import SAMPLES
from tests.support.played import session
from tests.support.recorded import exported
from tests.support.studies import write_study

MEASURES = ["first_text", "first_words", "first_fillers", "first_pauses"]
TIMES = ["first_onset", "first_duration"]


def begun(folder, **condition):
    conditions = [{"name": "only", **condition}]
    path = write_study(folder, conditions=conditions, trials={"practice": 0, "main": 2})
    return Lab(path, folder / "P01").begin()


def rounds(folder, out):
    return pandas.read_csv(exported(folder, out, "csv") / "rounds.csv")


def first_round(lab):
    return rounds(lab.folder, lab.folder.parent / "out").iloc[0]


def describe(lab):
    lab.wait(0.5)
    lab.say("the uh")
    lab.wait(0.7)
    lab.say("red cross")


def test_neither_a_delay_nor_a_slow_wizard_changes_the_first_description(tmp_path):
    def trial(name, delay, thinking, aside=None):
        lab = begun(tmp_path / name, delay=delay)
        describe(lab)
        lab.wait(thinking)
        if aside:
            lab.say(aside)
        lab.act("select", lab.round.target)
        while not lab.round.question:
            lab.wait(0.1)
        lab.wait(0.4)
        lab.say("yes")
        lab.act("confirm")
        return first_round(lab)

    plain = trial("plain", 0, 0.5)
    assert list(plain[MEASURES]) == ["the uh red cross", 4, 1, 2]
    assert list(plain[TIMES]) == pytest.approx([0.5, 2.7])
    assert plain.words == 5 and plain.first_ended_by == "response"
    for row in (trial("delay", 2.5, 0.5), trial("slow", 0, 2.5), trial("asleep", 0, 4, "hello")):
        assert list(row[MEASURES + TIMES]) == list(plain[MEASURES + TIMES])
        assert row.pauses > plain.pauses


def test_what_is_added_during_a_delay_is_no_part_of_it(tmp_path):
    lab = begun(tmp_path, delay=3)
    describe(lab)
    lab.act("select", lab.round.target)
    lab.wait(1)
    lab.say("on the left")
    assert lab.round.question is None
    assert first_round(lab).first_text == "the uh red cross"


def test_a_delay_of_the_resolver_changes_nothing_either(tmp_path):
    def trial(delay):
        lab = begun(tmp_path / str(delay), listener="resolver", delay=delay)
        lab.say()
        while not (lab.round.question or lab.round.picks):
            lab.wait(0.1)
        lab.say("yes")
        return first_round(lab)

    prompt, late = trial(0), trial(2)
    assert prompt.first_words > 1 and late.duration > prompt.duration + 1.5
    assert list(prompt[MEASURES + TIMES]) == list(late[MEASURES + TIMES])


def test_a_quick_wizard_cuts_no_sentence_short(tmp_path):
    lab = begun(tmp_path)
    lab.now += 0.3
    lab.act("select", lab.round.target)
    lab.say("the red cross", start=0.1)
    lab.wait(0.5)
    lab.say("yes")
    assert first_round(lab).first_text == "the red cross"


def test_a_reply_to_a_guess_is_no_description(tmp_path):
    lab = begun(tmp_path)
    lab.act("select", lab.round.target)
    lab.wait(1)
    lab.say("yes")
    row = first_round(lab)
    assert (row.words, row.first_words) == (1, 0) and pandas.isna(row.first_pauses)


def test_a_slip_a_prompt_and_a_pause_end_it_only_once_it_has_begun(tmp_path):
    lab = begun(tmp_path)
    lab.act("select", lab.wrong)
    lab.send(commands.Undo())
    lab.send(commands.Say(key="F1"))
    lab.send(commands.Pause(on=True))
    lab.wait(5)
    lab.send(commands.Pause(on=False))
    describe(lab)
    lab.send(commands.Say(key="F1"))
    lab.wait(1)
    lab.say("the cross")
    row = first_round(lab)
    assert (row.first_text, row.first_onset) == ("the uh red cross", 0.5)


def test_typed_words_have_no_times_and_the_computer_no_measures(tmp_path):
    typed = rounds(session(tmp_path / "s", ("red cross", "found")), tmp_path / "a").iloc[0]
    assert (typed.first_words, typed.first_ended_by) == (2, "end") and typed[TIMES].isna().all()
    swapped = rounds(SAMPLES / "swapped-log-1", tmp_path / "b")
    assert list(swapped.first_words.isna()) == list(swapped.describer == "computer")
