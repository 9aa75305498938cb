import shutil

import pytest

from pentogame.errors import InputError
from pentogame.records.corrections.layers import (
    LAYERS_FOLDER,
    layers_of,
    newest_layer,
    private_spans,
    with_newest_layer,
    word_errors,
)
from pentogame.records.log import read_log
from pentogame.session.replay.correcting import Corrector
from pentogame.session.replay.what_if.run import Choices, what_if
from pentogame.speech.second_pass import extra
from tests.support.command import pentogame
from tests.support.paths import SAMPLES
from tests.support.recorded import Praat, exported
from tests.support.spoken_sessions import DESCRIPTIONS, best_rounds, best_texts, spoken_session

SAID = [said for said, _ in DESCRIPTIONS]
HEARD = [heard for _, heard in DESCRIPTIONS]


@pytest.fixture
def folder(tmp_path):
    return spoken_session(tmp_path / "s")


def corrector_of(folder):
    return Corrector(read_log(folder))


def test_a_check_is_aligned_saved_and_remembered(folder):
    corrector_of(folder).check(1, "Take the yellow piece, on the left.")
    assert best_texts(folder) == SAID
    assert not any(step.token.estimated for step in best_rounds(folder)[1].steps)
    later = corrector_of(folder).stretches
    assert [(each.round, each.checked) for each in later] == [(1, False), (3, False), (2, True)]
    errors = word_errors(read_log(folder), "corrected-1")
    assert (errors.words, errors.errors) == (7, 2)


def test_a_sitting_makes_one_layer_and_undoing_all_of_it_leaves_none(folder):
    corrector = corrector_of(folder)
    before = list(corrector.stretches)
    for place, typed in ((0, ""), (1, SAID[1]), (1, "take it"), (2, SAID[2])):
        corrector.check(place, typed)
    assert layers_of(folder) == ["corrected-1"]
    assert [corrector.undo(), corrector.undo()] == [2, 1]
    assert best_texts(folder) == ["", SAID[1], HEARD[2]]
    assert [corrector.undo() for _ in range(3)] == [1, 0, None]
    assert (layers_of(folder), corrector.stretches) == ([], before)


def test_two_windows_keep_each_others_corrections(folder):
    first = corrector_of(folder)
    second = corrector_of(folder)
    first.check(0, "the grey one in the corner")
    second.check(1, SAID[1])
    first.check(2, "")
    assert best_texts(folder) == ["the grey one in the corner", SAID[1], ""]


def test_a_private_word_leaves_the_layer_and_keeps_its_time(folder):
    corrector = corrector_of(folder)
    corrector.check(2, SAID[2])
    house = best_rounds(folder)[2].steps[2].token
    for typed in ("the small [house] near the bottom", "the small [name] near the bottom"):
        corrector.undo()
        corrector.check(2, typed)
        log = read_log(folder)
        (span,) = private_spans(newest_layer(log))
        assert (house.text, span.start, span.end) == ("house", house.start, house.end)
    assert "house" not in (folder / LAYERS_FOLDER / "corrected-1.json").read_text()
    assert best_rounds(folder)[2].player_tokens == ("the", "small", "near", "the", "bottom")
    assert word_errors(log, "corrected-1").errors == 0
    with pytest.raises(InputError, match="lacks its partner"):
        corrector.check(0, "the [green one")


def test_a_private_mark_outlasts_an_older_export(folder, tmp_path):
    (grid,) = exported(folder, tmp_path / "out").glob("*.TextGrid")
    corrector_of(folder).check(2, "the small [house] near the bottom")
    result = pentogame("correct", folder, Praat(grid).type(1.05, "a").save())
    assert "1 private mark" in result.err
    assert best_texts(folder)[0].startswith("a green")
    assert "[private]" in best_texts(folder)[2] and "house" not in best_texts(folder)[2]


def test_without_the_aligner_new_words_say_that_their_times_are_estimates(folder, monkeypatch):
    corrector_of(folder).check(0, SAID[0])
    monkeypatch.setattr(extra, "is_installed", lambda needed: False)
    corrector = corrector_of(folder)
    corrector.check(2, "the green big one in the corner")
    tokens = [step.token for step in best_rounds(folder)[0].steps]
    assert [token.text for token in tokens if token.estimated] == ["green", "big", "one"]
    assert corrector.stretches[2].estimated


def test_a_round_with_no_words_can_be_typed_into(tmp_path):
    folder = spoken_session(tmp_path / "s", [(SAID[0], "")])
    corrector_of(folder).check(0, SAID[0])
    assert best_rounds(folder)[0].steps[0].token.start == pytest.approx(1.0, abs=0.05)
    assert [each.checked for each in corrector_of(folder).stretches] == [True]


def test_nothing_is_written_for_a_session_that_was_deleted_meanwhile(folder):
    corrector = corrector_of(folder)
    shutil.rmtree(folder)
    with pytest.raises(InputError):
        corrector.check(0, "the green")
    assert not folder.exists()


def test_the_sample_of_format_2_opens_and_no_resolver_hears_its_marks(tmp_path):
    folder = shutil.copytree(SAMPLES / "log-1", tmp_path / "s")
    (folder / LAYERS_FOLDER).mkdir()
    shutil.copy(SAMPLES / "corrected-2.json", folder / LAYERS_FOLDER)
    log = read_log(folder)
    layer = newest_layer(log)
    assert (layer.method(1), layer.origin(1).machine) == ("partly checked", "openai/whisper-small")
    assert best_texts(folder)[0] == "<voice> <sil> [private] kreuz"
    events = what_if(with_newest_layer(log), Choices()).events[1]
    beliefs = [event.probabilities for event in events if event.type == "belief"]
    assert beliefs[0] == beliefs[1] and beliefs[2] == beliefs[3] != beliefs[4]
