"""The first description's measures, from studies as they are run to rounds.csv."""

import pandas
import pytest

from pentogame.records.corrections.layers import LayerToken
from pentogame.session import commands
from pentogame.words.tokens import spread_over
from tests.support.lab import Lab
from tests.support.pairs import Pair, write_pair_study
from tests.support.paths import SAMPLES
from tests.support.played import session
from tests.support.recorded import add_layer, exported, table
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


def test_a_partner_who_talks_over_it_cuts_no_sentence_in_two(tmp_path):
    lab = Pair(write_pair_study(tmp_path), tmp_path / "P01").begin()
    lab.wait(5)
    lab.pick()
    said = [
        ("speaker", "the tall red cross", 1, 3),
        ("listener", "mhm okay", 1.6, 2.6),
        ("speaker", "yes", 4.2, 4.6),
    ]
    words = [
        LayerToken(token=token, t=token.end, by=by)
        for by, text, start, end in said
        for token in spread_over(text.split(), start, end)
    ]
    add_layer(lab.folder, {1: sorted(words, key=lambda word: word.token.start)})
    out = exported(lab.folder, tmp_path / "csv", "csv", "--words", "corrected")
    row = table(out, "rounds").iloc[0]
    assert (row.first_text, row.first_duration, row.first_ended_by) == (said[0][1], 2, "response")
    out = exported(lab.folder, tmp_path / "refbank", "refbank", "--words", "corrected")
    assert list(table(out, "messages").text) == [text for _, text, _, _ in said]
