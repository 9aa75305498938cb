import codecs
import json
import shutil
from pathlib import Path

import pytest
from parselmouth.praat import call
from pympi.Elan import Eaf

from pentogame.game import events as ev
from pentogame.locations import demo_session
from pentogame.records.corrections.layers import layers_of, with_newest_layer, word_errors
from pentogame.records.corrections.word_errors import WordErrors
from pentogame.records.log import read_log
from pentogame.session import commands
from pentogame.words.tokens import Token
from tests.support.command import pentogame, refusal
from tests.support.lab import Lab
from tests.support.paths import ROOT, SAMPLES
from tests.support.played import SAMPLE, session
from tests.support.recorded import Praat, exported, recorded
from tests.support.studies import write_study

RAW = ["the bread <sil> <sil> cross", "blue tea"]


@pytest.fixture
def folder(tmp_path):
    return recorded(tmp_path / "s" / "P01")


@pytest.fixture
def grid(folder, tmp_path):
    return Praat(exported(folder, tmp_path / "out") / "P01.TextGrid")


def correct(*arguments):
    result = pentogame("correct", *arguments)
    assert result.status == 0, result
    return result


def rounds(folder):
    return with_newest_layer(read_log(folder)).state.rounds


def texts(folder):
    return [" ".join(played.tokens) for played in rounds(folder)]


def edit(path, old, new):
    content = path.read_bytes()
    text = content.decode("utf-16" if content.startswith(codecs.BOM_UTF16_BE) else "utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
    return path


@pytest.mark.parametrize("form", ["text", "short text"])
def test_a_word_fixed_in_praat_comes_back_with_the_pauses_and_its_error_rate(folder, grid, form):
    before = (folder / "events.jsonl").read_bytes()
    call(grid.grid, "Insert point tier", 9, "tones")
    call(grid.grid, "Insert point", 9, 0.00001, 'H*\n"x" = 3 ! [1]')
    grid.do("Set tier name", "words", "Words")
    path = grid.type(1.8, "Rötlich,").save(form)
    assert path.read_bytes().startswith(codecs.BOM_UTF16_BE)
    assert "word error rate 20.0% (1 wrong" in correct(folder.parent, path).out
    assert texts(folder) == ["the rötlich <sil> <sil> cross", "blue tea"]
    steps = rounds(folder)[0].steps
    assert [step.belief is not None for step in steps] == [True, False, False, False, False]
    assert steps[-1].token == Token("cross", 12.8, 13.2, estimated=True)
    assert (folder / "events.jsonl").read_bytes() == before


def test_words_are_split_added_and_removed_and_strays_are_reported(folder, grid):
    grid.type(1.6, "").type(1.8, "a red [cough]").add(2.4, 2.7, "um").add(4.3, 4.6, "sorry")
    result = correct(folder, grid.save())
    assert texts(folder)[0] == "a red <sil> um cross"
    assert [step.token.estimated for step in rounds(folder)[0].steps[:2]] == [True, True]
    assert rounds(folder)[0].steps[3].token == Token("um", 12.4, 12.7)
    assert "outside every round are left out: 'sorry' at 4.300 s" in result.err
    assert word_errors(read_log(folder), "corrected-1") == WordErrors(6, 2, 1, 0)


def test_layers_add_up_and_none_is_overwritten(folder, grid):
    correct(folder, grid.type(1.8, "red").save())
    first = (folder / "corrections" / "corrected-1.json").read_bytes()
    assert "No new layer" in correct(folder, grid.path).out
    correct(folder, Praat(grid.path.with_name("P01.2.TextGrid")).type(0.7, "T").save())
    assert layers_of(folder) == ["corrected-1", "corrected-2"]
    assert (folder / "corrections" / "corrected-1.json").read_bytes() == first
    assert [text.replace("<sil> ", "") for text in texts(folder)] == ["the red cross", "blue t"]
    again = exported(folder, grid.path.parent / "again", "textgrid", "--words", "corrected")
    correct(folder, Praat(again / "P01.TextGrid").type(1.6, "a").save())
    assert texts(folder)[0] == "a red <sil> <sil> cross"
    assert "earlier corrections of 1 round" in correct(folder, grid.type(1.8, "bread").save()).err


def test_of_a_folder_only_the_edited_files_count(folder, tmp_path):
    other = recorded(folder.with_name("P02"))
    out = exported(folder.parent, tmp_path / "out")
    Praat(out / "P02.TextGrid").type(1.8, "red").save().rename(out / "mine.textgrid")
    assert "P01.TextGrid: skipped" in correct(folder.parent, out).err
    assert (layers_of(folder), layers_of(other)) == ([], ["corrected-1"])
    assert "rate 0.0%" in correct(folder, out / "P01.TextGrid").out
    assert texts(folder) == RAW


def test_zero_length_and_overlapping_intervals_cost_a_warning(folder, grid):
    edit(grid.path, "xmax = 1.7\n", "xmax = 1.9\n")
    edit(grid.path, "xmax = 5.6\n", "xmax = 5.2\n")
    result = correct(folder, grid.path)
    assert "overlapping" in result.err and "no length" in result.err
    assert texts(folder)[0] == RAW[0]
    assert rounds(folder)[1].steps[0].token == Token("blue", 15.2, 15.2)


def test_an_elan_file_comes_back(folder, tmp_path):
    path = exported(folder, tmp_path / "out", "eaf") / "P01.2.eaf"
    eaf = Eaf(str(path))
    eaf.add_annotation("words", 1500, 1900, "shape")
    eaf.add_tier("gestures")
    eaf.to_file(str(path))
    correct(folder, path)
    assert texts(folder) == [RAW[0], "blue tea <sil> shape"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_elan_file_that_an_editor_saved_in_another_encoding_says_so(folder, tmp_path, encoding):
    path = exported(folder, tmp_path / "out", "eaf") / "P01.eaf"
    text = path.read_text("utf-8").replace("bread", "rötlich")
    path.write_text(text, encoding)
    assert "Save it as UTF-8" in refusal("correct", folder, path)
    path.write_text(text, "utf-8-sig", newline="\r\n")
    correct(folder, path)
    assert "rötlich" in texts(folder)[0]


def test_typed_words_stay_untimed(tmp_path):
    folder = session(tmp_path / "s", ("teh redcross", "found"), ("blue", "found"))
    path = exported(folder, tmp_path / "out") / "s.TextGrid"
    correct(folder, Praat(path).type(0.1, "the").type(0.3, "red cross").save())
    assert [step.token for step in rounds(folder)[0].steps] == list(
        map(Token, ["the", "red", "cross"])
    )


def test_swapping_two_typed_words_is_an_edit(tmp_path):
    folder = session(tmp_path / "s", ("cross red", "found"))
    out = exported(folder, tmp_path / "out")
    Praat(out / "s.TextGrid").type(0.1, "red").type(0.3, "cross").save()
    correct(folder, out)
    assert texts(folder) == ["red cross"]


def test_a_study_with_no_recogniser_is_transcribed_and_then_trains(tmp_path):
    sessions, model = tmp_path / "s", tmp_path / "model"
    for name in ("P01", "P02"):
        recorded(sessions / name, words=False, language="fi")
    for path in exported(sessions, tmp_path / "out").glob("P0?.TextGrid"):
        Praat(path).add(1.5, 3, "punainen risti").add(5.2, 5.9, "sininen").save()
    assert "rate 100.0%" in correct(sessions, tmp_path / "out").out
    assert "--words corrected" in refusal("train", sessions, "--out", model)
    trained = pentogame("train", sessions, "--out", model, "--words", "corrected")
    assert "from 4 rounds" in trained.out
    assert "corrected words in 2 of 2 sessions; raw word error rate 100.0%" in trained.err
    flags = ("--words", "corrected", "--resolver", "bayes", "--jobs", 1, "--json")
    found = json.loads(pentogame("evaluate", sessions, *flags).out)
    assert (found["rounds"], found["accuracy"], found["settings"]["words"]) == (4, 1, "corrected")


def test_files_that_cannot_be_taken_are_refused_and_nothing_is_saved(folder, grid):
    good = shutil.copy(grid.type(1.8, "red").save(), grid.path.with_name("good.TextGrid"))
    assert "another session" in refusal("correct", recorded(folder.with_name("P02")), good)
    assert "corrects the same words" in refusal("correct", folder, good, grid.path)
    assert "a binary TextGrid" in refusal("correct", folder, good, grid.save("binary"))
    assert "no such file" in refusal("correct", folder, folder / "missing.eaf")
    assert "version 2" in refusal("correct", folder, edit(grid.save(), "export 1", "export 2"))
    assert "no tier 'words'" in refusal("correct", folder, edit(grid.save(), '"words"', '"w"'))
    assert "2 tiers" in refusal("correct", folder, edit(grid.save(), '"wizard"', '"WORDS"'))
    grid.path.write_bytes(good.read_bytes()[:900])
    assert "ends too soon" in refusal("correct", folder, grid.path)
    assert layers_of(folder) == []


def test_a_file_made_elsewhere_needs_its_session_and_tier_named(folder, tmp_path):
    own = call("Create TextGrid", 0, 3, "ortho", "")
    call(own, "Set interval text", 1, 1, "thing")
    call(own, "Save as text file", str(path := tmp_path / "audio-2.TextGrid"))
    assert "session is unknown" in refusal("correct", folder, path)
    correct(folder, path, "--tier", "ortho")
    assert texts(folder)[1].replace("<sil> ", "") == "blue thing"


def test_praats_trigraphs_are_letters_and_an_extracted_part_is_refused(tmp_path):
    demo, data = shutil.copytree(demo_session(), tmp_path / "demo"), ROOT / "tests" / "data"
    message = refusal("correct", demo, data / "extracted-part.TextGrid")
    assert "to 26.566 s, and the export's from 0 to 29.566 s" in message and not layers_of(demo)
    assert "(1 wrong" in correct(demo, data / "trigraph.TextGrid").out
    assert "grün dragon" in texts(demo)[0]


@pytest.mark.parametrize(
    "command",
    [
        ("Extract part", 1, 7, False),
        ("Extract part", 1.8, 6.0003125, True),
        ("Extract part", 0, 2.5, True),
        ("Shift times by", 0.5),
        ("Scale times by", 1.1),
    ],
)
def test_a_file_that_was_cut_or_moved_in_time_is_refused(folder, grid, command):
    grid.grid = call(grid.type(1.8, "red").grid, *command) or grid.grid
    assert "in the whole file" in refusal("correct", folder, grid.save())


def test_a_boundary_on_all_tiers_and_added_time_move_nothing(folder, grid):
    grid.do("Insert boundary", "session", 4.5)
    call(grid.grid, "Extend time", 1, "End")
    correct(folder, grid.type(1.8, "red").save())
    assert texts(folder)[0] == "the red <sil> <sil> cross"


def test_a_file_without_audio_still_fits_after_its_session_went_on(tmp_path):
    study = write_study(tmp_path)
    lab = Lab(study, tmp_path / "P01").begin()
    lab.say("bread")
    lab.pick()
    grid = Praat(exported(lab.folder, tmp_path / "out") / "P01.TextGrid")
    lab.journal.close()
    lab = Lab(study, lab.folder)
    lab.journal.emit(ev.Restarted(started="2026-01-05T10:00:00+01:00", program="1"))
    lab.send(commands.Pause(on=False))
    lab.play_trials()
    correct(lab.folder, grid.type(0.5, "red").save())
    assert texts(lab.folder)[0] == "red"


def test_a_file_made_elsewhere_that_is_shorter_than_its_recording_costs_a_warning(folder, tmp_path):
    own = call("Create TextGrid", 0, 2, "ortho", "")
    call(own, "Set interval text", 1, 1, "thing")
    call(own, "Save as text file", str(path := tmp_path / "audio-2.TextGrid"))
    assert "ends at 2.000 s" in correct(folder, path, "--tier", "ortho").err


def test_the_samples_of_format_1_still_open(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "s")
    correct(folder, edit(Path(shutil.copy(SAMPLES / "export-1.TextGrid", tmp_path)), "kreuz", "x"))
    assert texts(folder)[0] == "ähm <sil> x"
    layer = Path(shutil.copy(SAMPLES / "corrected-1.json", folder / "corrections"))
    assert texts(folder)[0] == "ähm <sil> rotes kreuz"
    edit(layer, '"format":1', '"format":3')
    assert "version 3" in refusal("train", folder, "--out", tmp_path / "m", "--words", "corrected")
