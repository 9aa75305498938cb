"""The measures of rounds.csv, and the tables of prompts, questions and speech."""

from dataclasses import replace

import pandas
import pytest

from pentogame.game import events as ev
from pentogame.records.log import write_log
from pentogame.study.file.reading import read_study
from pentogame.study.schedule import schedule
from pentogame.words.tokens import VOICE, Token
from tests.records.corpora.test_refbank import written
from tests.support import native
from tests.support.command import pentogame
from tests.support.lab import Lab
from tests.support.pairs import Pair, write_pair_study
from tests.support.paths import SAMPLES
from tests.support.played import SCENE, session
from tests.support.recorded import add_layer, exported, recorded, table
from tests.support.studies import write_study


def cells(column):
    return [None if pandas.isna(cell) else cell for cell in column]


def rounds_of(folder, *flags):
    return table(exported(folder, folder.parent / "out", "csv", *flags), "rounds")


def game(folder, *rounds, language="en"):
    """Each round is its target, its describer, its text and its outcome."""
    events = [ev.SessionStarted(kind="play", language=language)]
    for number, (target, describer, text, outcome) in enumerate(rounds, 1):
        by = "computer" if describer == "computer" else "speaker"
        events.append(
            ev.RoundStarted(round=number, scene=SCENE, target=target, describer=describer)
        )
        events += [ev.TokenAdded(round=number, token=Token(word), by=by) for word in text.split()]
        events.append(ev.RoundEnded(round=number, outcome=outcome))
    folder.mkdir()
    write_log(folder, events)
    return folder


def test_overlap_is_with_the_last_description_of_that_piece_by_each_side(tmp_path):
    folder = game(
        tmp_path / "s",
        ("p1", "player", "the uh red cross", "found"),
        ("p2", "player", "the blue hammer", "found"),
        ("p1", "computer", "The red Plus", "found"),
        ("p1", "player", "nonsense", "interrupted"),
        ("p1", "player", "uh red plus plus sign shape", "found"),
    )
    rounds = rounds_of(folder)
    assert cells(rounds.repetition) == [1, 1, 2, 3, 3]
    assert cells(rounds.overlap_self) == [None, None, None, 0, 0.25]
    assert cells(rounds.overlap_partner) == [None, None, pytest.approx(2 / 3), 0, 0.5]
    assert cells(rounds.accuracy) == [1, 1, 1, None, 1]


def test_german_words_that_look_like_fillers_are_none(tmp_path):
    folder = game(
        tmp_path / "s", ("p1", "player", "ähm er liegt um die ecke", "found"), language="de"
    )
    assert rounds_of(folder).first_fillers[0] == 1


def test_voiced_sound_counts_for_the_onset_and_is_neither_word_nor_silence(tmp_path):
    folder = recorded(tmp_path / "P01")
    said = [
        Token(VOICE, 11.2, 11.4),
        Token("the", 11.7, 11.8),
        Token(VOICE, 11.9, 12.3),
        Token("uh", 12.35, 12.5),
        Token("cross", 12.9, 13.2),
    ]
    add_layer(folder, {1: said}, machine="a-model")
    out = exported(folder, tmp_path / "out", "csv", "--words", "corrected")
    first, second = (row for _, row in table(out, "rounds").iterrows())
    assert (first.text, first.first_words, first.first_fillers) == ("the uh cross", 3, 1)
    assert (first.speech_onset, first.first_onset, first.first_duration) == (0.2, 0.7, 1.5)
    assert (first.first_voiced, first.first_silences, first.first_silence_seconds) == (2, 2, 0.7)
    assert (first.first_timing, first.transcript, second.transcript) == (
        "measured",
        "machine",
        "live",
    )
    speech = table(out, "speech").query("round == 1")
    assert list(speech.text) == [VOICE, f"the {VOICE} uh", "cross"]
    assert (list(speech.onset), list(speech.words)) == ([0.2, 0.7, 1.9], [0, 2, 1])


def test_a_cough_long_before_the_first_word_does_not_end_the_description(tmp_path):
    folder = recorded(tmp_path / "P01")
    add_layer(folder, {2: [Token(VOICE, 15.1, 15.2), Token("tea", 20.5, 21)]})
    second = rounds_of(folder, "--words", "corrected").iloc[1]
    assert (second.first_text, second.first_voiced, second.first_silences) == ("tea", 0, 0)


def test_a_wizards_trial_has_turns_questions_and_prompts(tmp_path):
    lab = Lab(write_study(tmp_path), tmp_path / "P01").begin()
    lab.say("the red one")
    lab.wait(0.5)
    lab.act("select", lab.wrong)
    lab.wait(0.6)
    lab.say("no")
    lab.act("retry")
    lab.wait(0.5)
    lab.act("select", lab.round.target)
    lab.wait(0.5)
    lab.act("confirm")
    out = exported(lab.folder, tmp_path / "out", "csv")
    (played,) = table(out, "rounds").itertuples()
    assert (played.turns, played.block, played.first_timing) == (4, 0, "estimated")
    assert pandas.isna(played.repetition), "practice does not count"
    questions = table(out, "questions")
    assert list(questions.is_target) == [False, True]
    assert (cells(questions.answer), cells(questions.reply_onset)) == (["no", None], [0.6, None])
    prompts = table(out, "prompts")
    assert (prompts.text[0], prompts["round"][0], prompts.medium[0]) == ("This one?", 1, "text")
    assert prompts.end[0] > prompts.start[0] == questions.time[0]


def test_typed_words_have_no_onset_silences_or_speech(tmp_path):
    out = exported(session(tmp_path / "s", ("red cross", "found")), tmp_path / "out", "csv")
    played = table(out, "rounds").iloc[0]
    assert played[["speech_onset", "first_silences", "first_voiced"]].isna().all()
    assert (played.turns, played.transcript, len(table(out, "speech"))) == (1, "typed", 0)


def test_a_listening_trial_is_timed_from_its_description(tmp_path):
    out = exported(SAMPLES / "listener-log-1", tmp_path / "out", "csv")
    both = table(out, "listening").merge(table(out, "rounds"), on="round")
    assert both.trial_time.notna().any()
    assert list(both.trial_time) == pytest.approx(list(both.rt_description), nan_ok=True)


def test_a_chat_corpus_counts_the_matchers_side(tmp_path):
    pentogame("import", "hawkins", native.hawkins(tmp_path / "h"), "--out", tmp_path / "s")
    rounds = rounds_of(tmp_path / "s")
    assert (rounds.turns[0], rounds.matcher_words[0], rounds.block[0]) == (3, 3, 1)
    assert cells(rounds.trial_time[:2]) == [None, 3]


def test_refbank_gives_repetition_accuracy_and_the_partners_words_from_other_sessions(tmp_path):
    source = written(tmp_path / "source", "trials", "C;A;B,A,1,10,2", "C;A;B,C,1,10,2")
    (source / "messages.csv").write_text(
        (source / "messages.csv").read_text("utf-8").replace("the heron again", "that teapot"),
        "utf-8",
    )
    pentogame("import", "refbank", source, "--out", tmp_path / "s")
    first, again = rounds_of(tmp_path / "s").head(2).itertuples()
    assert (first.repetition, first.accuracy, first.trial_time, first.turns) == (1, 1, 8.75, 3)
    assert (again.repetition, again.overlap_partner) == (2, 0.5)
    assert again.condition == "3 players, thick (1)"


def test_two_partners_who_swap_are_each_measured_as_the_describer(tmp_path):
    study = write_pair_study(tmp_path, {"roles": "by-trial"})
    first, *others = schedule(read_study(study).study, 1)
    plan = [first, *(replace(each, scene=first.scene, target=first.target) for each in others[:2])]
    pair = Pair(study, tmp_path / "s", plan=plan).begin()
    for text in ("the tall bird", "that bird", "tall bird thing again"):
        pair.wait(0.5)
        pair.say(text)
        pair.wait(0.5)
        pair.say("got it", by=pair.matcher)
        pair.pick()
        while pair.stage == "trials" and pair.round.outcome:
            pair.wait(0.1)
    rounds = rounds_of(pair.folder)
    assert (list(rounds.speaker), list(rounds.repetition)) == (["P01", "P02", "P01"], [1, 2, 3])
    assert cells(rounds.overlap_self) == [None, None, 0.5]
    assert cells(rounds.overlap_partner) == [None, 0.5, 0.25]
    assert (list(rounds.first_words), list(rounds.matcher_words)) == ([3, 2, 4], [2, 2, 2])
    assert (set(rounds.turns), set(rounds.speech_onset)) == ({2}, {0.5})
    assert list(table(tmp_path / "out", "speech").role) == ["describer", "matcher"] * 3
    games = table(exported(pair.folder, tmp_path / "refbank", "refbank"), "trials")
    assert (list(games.describer), list(games.matchers)) == ([1, 2, 1], [2, 1, 2])
