import csv
import json
import os
import shutil
import tracemalloc
from pathlib import Path

import parselmouth
import pytest
from pympi.Elan import Eaf

from pentogame.game import events as ev
from pentogame.records.examples import examples_of, speaker_of
from pentogame.records.ledger import products
from pentogame.records.log import read_log, write_log
from pentogame.records.textgrids import read_tiers
from pentogame.session import commands
from pentogame.words.hearing import ECHO_SECONDS
from pentogame.words.tokens import Token
from tests.support import native
from tests.support.command import pentogame, refusal
from tests.support.lab import Lab
from tests.support.paths import SAMPLES
from tests.support.played import SAMPLE, SCENE, session
from tests.support.recorded import ODD_TEXT, Praat, exported, recorded, table
from tests.support.studies import write_study


def names(folder, pattern="*"):
    return sorted(path.name for path in folder.glob(pattern))


@pytest.fixture
def study(tmp_path):
    """A practice trial, one with undone actions, a flagged one, and one that a crash cut off."""
    lab = Lab(write_study(tmp_path), tmp_path / "sessions" / "P01").begin()
    lab.say("null nan na + none")
    lab.pick()
    lab.wait(1.6)
    while lab.stage != "trials":
        lab.leave()
    lab.say()
    lab.pick(lab.wrong)
    lab.send(commands.Undo())
    lab.pick()
    lab.send(commands.Flag(round=2, reason="taken back"))
    lab.send(commands.Undo())
    lab.wait(1.6)
    lab.say()
    lab.pick()
    lab.send(commands.Flag(round=3, reason="=1+1"))
    lab.send(commands.Note(text="@SUM(1);-2"))
    lab.wait(1.6)
    lab.say()
    return lab.folder


def test_a_studys_tables_tell_what_counts_and_what_was_undone(study, tmp_path):
    out = exported(study.parent, tmp_path / "out", "csv")
    rounds, actions = table(out, "rounds"), table(out, "actions")
    assert list(rounds.practice) == [True, False, False, False]
    assert list(rounds.flagged) == [False, False, True, False]
    assert list(rounds.outcome) == ["found", "found", "found", "interrupted"]
    assert list(rounds.usable) == [False, True, False, False]
    assert rounds.usable.sum() == len(examples_of(read_log(study)))
    assert (rounds.wrong_picks[1], rounds.undos[1], rounds.condition[1]) == (0, 1, "wizard")
    assert list(actions[actions.undone].action) == ["confirm", "pick"]
    assert not table(out, "sessions").completed[0]
    assert list(table(out, "words").word[:5]) == ["null", "nan", "na", "'+", "none"]
    sums = table(out, "beliefs").groupby(["round", "position"]).probability.sum()
    assert list(sums) == pytest.approx([1] * (len(table(out, "words")) + 4), abs=0.002)
    assert (rounds.flag_reason[2], table(out, "notes").note[0]) == ("'=1+1", "'@SUM(1);'-2")


def test_the_codebook_covers_every_column_and_the_layout_is_the_samples(tmp_path):
    out = exported(SAMPLE, tmp_path / "out", "csv")
    book = table(out, "codebook")
    assert book.meaning.notna().all()
    assert set(book.type) == {"text", "integer", "number", "seconds", "logical"}
    tables = sorted(set(names(out)) - {"codebook.csv"})
    assert tables == sorted(set(book.table))
    for name in tables:
        header = next(csv.reader((out / name).read_text("utf-8-sig").splitlines()))
        assert header == list(book[book.table == name].column)
    for sample in SAMPLES.glob("*export-1/*.csv"):
        if sample.name != "codebook.csv":
            old = list(csv.reader(sample.read_text("utf-8-sig").splitlines()))
            new = csv.reader((out / sample.name).read_text("utf-8-sig").splitlines())
            assert [row[: len(old[0])] for row in new] == old, "new columns come last"


def test_memory_does_not_grow_with_the_sessions(tmp_path):
    def peak(count):
        for number in range(count):
            session(tmp_path / f"{count}" / f"s{number}", *[("red cross " * 20, "found")] * 4)
        tracemalloc.start()
        exported(tmp_path / f"{count}", tmp_path / f"out{count}", "csv")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(24) < 1.5 * peak(3)


def test_praat_opens_a_textgrid_for_each_recording_with_that_files_times(tmp_path):
    out = exported(recorded(tmp_path / "P01"), tmp_path / "out")
    assert names(out) == ["P01.2.TextGrid", "P01.2.wav", "P01.TextGrid", "P01.wav"]
    first, second = Praat(out / "P01.TextGrid"), Praat(out / "P01.2.TextGrid")
    assert first.grid.xmax == parselmouth.Sound(str(out / "P01.wav")).duration
    words = [(1.5, 1.7, "the"), (1.7, 2, "bread"), (2.8, 3.2, "cross"), (5.2, 5.6, "blue")]
    assert first.intervals("words") == words
    assert first.intervals("estimated") == [(2.8, 3.2, "estimated")]
    assert first.intervals("pauses") == [(2, 2.333, "<sil>"), (2.333, 2.666, "<sil>")]
    assert first.intervals("hypothesis") == [(3.2, 4, "p1")]
    assert first.intervals("prompts") == [(3.3, 3.6, ODD_TEXT)]
    assert [text for *_, text in first.intervals("wizard")] == ["select p1", "confirm p1"]
    assert second.intervals("words") == [(0.5, 1, "tea")]
    assert second.intervals("rounds") == [(0, 2, "2: target p2 (T); found")]


def test_an_elan_file_links_its_audio_and_holds_the_same(tmp_path):
    out = exported(recorded(tmp_path / "P01"), tmp_path / "out", "eaf")
    first, second = (Eaf(str(out / name)) for name in ("P01.eaf", "P01.2.eaf"))
    assert (out / second.media_descriptors[0]["RELATIVE_MEDIA_URL"]).samefile(out / "P01.2.wav")
    assert second.get_annotation_data_for_tier("words") == [(500, 1000, "tea")]
    assert first.get_annotation_data_for_tier("prompts") == [(3300, 3600, ODD_TEXT)]
    assert str(tmp_path) not in (out / "P01.eaf").read_text("utf-8")


def test_a_session_with_no_audio_and_no_times_keeps_every_word_marked(tmp_path):
    folder = session(tmp_path / "s", ("red cross", "found"), ("", "skipped"), ("blue", None))
    grid = Praat(exported(folder, tmp_path / "out") / "s.TextGrid")
    assert [text for *_, text in grid.intervals("words")] == ["red", "cross", "blue"]
    assert [text for *_, text in grid.intervals("estimated")] == ["untimed"] * 3
    assert len(grid.intervals("rounds")) == 3
    empty = exported(session(tmp_path / "empty"), tmp_path / "none")
    assert Praat(empty / "empty.TextGrid").intervals("rounds") == []


@pytest.mark.parametrize("form", ["csv", "textgrid", "eaf"])
def test_consent_decides_who_and_whose_audio_goes_out(tmp_path, form):
    sessions = tmp_path / "s"
    agreed, private = recorded(sessions / "yes"), recorded(sessions / "no", share=False)
    declined = recorded(sessions / "declined", research=False)
    shutil.copytree(SAMPLE, sessions / "game")
    shared = exported(sessions, tmp_path / "shared", form)
    assert names(shared, "*.wav") == ["yes.2.wav", "yes.wav"]
    assert not any(b"no.wav" in path.read_bytes() for path in shared.iterdir())
    own = pentogame("export", sessions, "--to", form, "--out", tmp_path / "own", "--all-audio")
    assert "not for sharing" in own.err
    assert len(names(tmp_path / "own", "*.wav")) == 5
    assert (tmp_path / "own" / "NOT-FOR-SHARING.txt").read_text().split()[-2:] == ["game", "no"]
    assert not any(b"declined" in p.name.encode() + p.read_bytes() for p in tmp_path.glob("own/*"))
    assert products()[0].speakers == [speaker_of(read_log(each)) for each in (private, agreed)]
    assert "no session" in refusal("export", declined, "--to", form, "--out", tmp_path / "none")
    assert not (tmp_path / "none").exists()


def test_an_export_overwrites_nothing_and_leaves_nothing_half_done(tmp_path):
    folder = recorded(tmp_path / "s" / "P01")
    out, export = exported(folder, tmp_path / "out"), ("export", folder.parent, "--to", "textgrid")
    (out / "P01.TextGrid").write_text("edited")
    assert "already holds files" in refusal(*export, "--out", out)
    assert (out / "P01.TextGrid").read_text() == "edited"
    assert "is a session" in refusal(*export, "--out", folder / "a" / "b")
    assert "is a file" in refusal(*export, "--out", out / "P01.wav")
    with (recorded(folder.with_name("P02")) / "events.jsonl").open("a") as log:
        log.write(json.dumps({"type": "?"}) + "\n")
    assert "damaged" in refusal(*export, "--out", tmp_path / "new")
    assert names(tmp_path) == ["out", "s"]


def test_two_studies_participants_of_one_name_stay_apart(tmp_path):
    recorded(tmp_path / "s" / "a" / "P01"), recorded(tmp_path / "s" / "b" / "p01")
    out = exported(tmp_path / "s", tmp_path / "out", "csv")
    assert list(table(out, "sessions").session) == ["P01", "p01-2"]


def participant(folder, *events, study="pilot", started="2026-01-05T10:00:00+01:00"):
    info = ev.StudyInfo(name=study, sha256="0", list=1)
    header = ev.SessionStarted(
        kind="study", language="en", speaker="P001", started=started, study=info
    )
    begun = ev.RoundStarted(t=1, round=1, scene=SCENE, target="p1")
    folder.mkdir(parents=True)
    write_log(folder, [header, ev.Consented(research=True, share_audio=True), begun, *events])
    return folder


def test_every_table_with_a_speaker_tells_two_studies_p001_apart(tmp_path):
    participant(tmp_path / "s" / "a")
    participant(tmp_path / "s" / "b", study="main")
    participant(tmp_path / "s" / "c", started="2026-02-05T10:00:00+01:00")
    out = exported(tmp_path / "s", tmp_path / "out", "csv")
    keys = [speaker_of(read_log(tmp_path / "s" / name)) for name in "abc"]
    assert len(set(keys)) == 3
    for name in table(out, "codebook").query("column == 'speaker'").table:
        rows = table(out, name.removesuffix(".csv"))
        assert (set(rows.speaker), list(rows.speaker_key)) == ({"P001"}, keys)


@pytest.mark.parametrize("form", ["csv", "textgrid"])
@pytest.mark.parametrize("resumed", [False, True])
def test_a_copy_is_refused_as_train_refuses_it_even_if_one_went_on(tmp_path, form, resumed):
    def found(number):
        yield ev.TokenAdded(t=2 * number, round=number, token=Token("red"))
        yield ev.RoundEnded(t=2 * number, round=number, outcome="found")

    more = [ev.RoundStarted(t=3, round=2, scene=SCENE, target="p1"), *found(2)] if resumed else []
    sessions, out = tmp_path / "s", tmp_path / "out"
    original = participant(sessions / "P001", *found(1), *more)
    participant(sessions / "P001 - Copy", *found(1))
    message = refusal("export", sessions, "--to", form, "--out", out)
    assert f"P001 - Copy: a copy of {original}" in message and not out.exists()
    assert message == refusal("train", sessions, "--out", out)


def test_a_corpus_imported_twice_is_refused_too(tmp_path):
    for name in "ab":
        session(tmp_path / "s" / name, ("red", "found"), corpus="take", speaker="r1")
    assert "a copy of" in refusal("export", tmp_path / "s", "--to", "csv", "--out", tmp_path / "o")


def test_a_scales_answers_are_numbers(tmp_path):
    answers = (ev.QuestionAnswered(t=2, question=f"q{n}", answer=n) for n in ("-1", "0", "+2"))
    out = exported(participant(tmp_path / "s", *answers), tmp_path / "out", "csv")
    assert list(table(out, "questionnaire").answer) == [-1, 0, 2]


@pytest.mark.parametrize(
    ("headphones", "voice", "cells"),
    [
        (False, True, ["TRUE", "0.5"]),
        (False, False, ["FALSE", "0.0"]),
        (True, False, ["FALSE", "0.0"]),
        (None, False, ["", ""]),
    ],
)
def test_muted_speech_is_marked_and_an_old_log_does_not_deny_it(tmp_path, headphones, voice, cells):
    muted = ev.Notice(t=3, kind="muted-speech", message="", start=2.25, end=2.75)
    folder = participant(
        tmp_path / "s",
        ev.PromptStarted(t=2, text="Which?", sound="which.wav", headphones=headphones),
        *[muted] * voice,
        ev.PromptEnded(t=3),
        ev.RoundEnded(t=5, round=1, outcome="found"),
        ev.RoundStarted(t=6, round=2, scene=SCENE, target="p1"),
    )
    text = (exported(folder, tmp_path / "out", "csv") / "rounds.csv").read_text("utf-8-sig")
    first, second = csv.DictReader(text.splitlines())
    assert [first["muted"], first["muted_seconds"]] == cells
    assert float(first["prompted_seconds"]) == pytest.approx(0 if headphones else 1 + ECHO_SECONDS)
    assert (second["muted"], second["prompted_seconds"]) == ("FALSE", "0.0")


def test_a_prompt_that_a_crash_cut_off_lasts_until_the_log_stops(tmp_path):
    prompt = ev.PromptStarted(t=2, text="Which?", sound="which.wav", headphones=False)
    folder = participant(tmp_path / "s", prompt, ev.Noted(t=2.5, text="loud"))
    assert table(exported(folder, tmp_path / "out", "csv"), "rounds").prompted_seconds[0] == 0.5


def test_a_backslash_in_a_prompt_starts_no_trigraph(tmp_path):
    prompt = ev.PromptStarted(t=2, text=r"left\ssor \bs right")
    out = exported(participant(tmp_path / "s", prompt), tmp_path / "out")
    assert read_tiers(out / "s.TextGrid", ["prompts"])[0][0].text == prompt.text


def test_exports_and_imports_are_drafted_in_no_private_folder(tmp_path, monkeypatch):
    """On Windows, files from a folder of mode 0o700 stay their owner's alone when moved out."""
    made, mkdir = {}, os.mkdir

    def noting(path, mode=0o777):
        made[Path(path).name] = mode
        mkdir(path, mode)

    corpus = native.hawkins(tmp_path / "corpus")
    monkeypatch.setattr(os, "mkdir", noting)
    assert pentogame("import", "hawkins", corpus, "--out", tmp_path / "s").status == 0
    exported(tmp_path / "s", tmp_path / "out", "csv")
    assert sum(name.startswith((".importing-", ".exporting-")) for name in made) == 2
    assert set(made.values()) == {0o777}
    assert not list(tmp_path.glob("*/.*"))
