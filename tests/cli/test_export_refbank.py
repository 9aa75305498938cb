"""`export --to refbank`: imported tables come back, and our sessions pass Refbank's rules."""

import csv
from collections import Counter

from pentogame.records.corpora.catalogue import corpus_examples
from pentogame.records.examples import read_examples
from pentogame.session import commands
from tests.records.corpora.test_refbank import written
from tests.support import native
from tests.support.command import pentogame, refusal
from tests.support.lab import Lab
from tests.support.paths import SAMPLES
from tests.support.played import session
from tests.support.recorded import exported
from tests.support.studies import write_study

TABLES = ("trials", "messages", "choices", "conditions", "players")
MAY_BE_MISSING = {
    "exclude",
    "exclusion_reason",
    "time_stamp",
    "message_irrelevant",
    "age",
    "gender",
}


def rows(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def content(folder, name):
    return Counter(tuple(row.items()) for row in rows(folder, name))


def again(corpus, source, tmp_path):
    assert pentogame("import", corpus, source, "--out", tmp_path / "s").status == 0
    return exported(tmp_path / "s", tmp_path / "out", "refbank")


def assert_sound(folder):
    trials, messages, choices, conditions, players = (rows(folder, name) for name in TABLES)
    assert trials
    for row in (*trials, *messages, *choices, *conditions, *players):
        assert not {column for column, cell in row.items() if cell in ("", "NA")} - MAY_BE_MISSING
    by_id = {trial["trial_id"]: trial for trial in trials}
    places = {(trial["game_id"], trial["room_num"], trial["trial_num"]) for trial in trials}
    assert len(by_id) == len(places) == len(trials)
    for trial in trials:
        assert trial["target"] in trial["option_set"].split(";")
        assert trial["condition_id"] in {row["condition_id"] for row in conditions}
        assert trial["describer"] != trial["matchers"]
        assert {trial["describer"], trial["matchers"]} <= {row["player_id"] for row in players}
    for message in messages:
        column = "describer" if message["role"] == "describer" else "matchers"
        assert message["player_id"] == by_id[message["trial_id"]][column]
    for choice in choices:
        trial = by_id[choice["trial_id"]]
        assert choice["choice_id"] in [*trial["option_set"].split(";"), "timed_out"]
        assert choice["player_id"] == trial["matchers"]


def test_a_data_set_comes_back_cell_for_cell_with_its_skipped_trials(tmp_path):
    source = written(tmp_path / "source", "messages", "the stork?", "- the stork?")
    people = "".join(f"{'31,f' if id == 2 else 'NA,NA'},{id}\n" for id in range(1, 6))
    (source / "players.csv").write_text(f"age,gender,player_id\n{people}")
    out = again("refbank", source, tmp_path)
    for name in TABLES:
        assert content(out, name) == content(source, name), name


def test_a_real_data_set_comes_back_cell_for_cell(corpora, tmp_path):
    name = "hawkins2023_frompartners"
    out = again("refbank", corpora / "refbank" / name, tmp_path)
    for table in TABLES:
        assert content(out, table) == content(corpora / "refbank" / name, table), table


def test_hawkins_keeps_both_sides_messages_as_they_were_written(tmp_path):
    out = again("hawkins", native.hawkins(tmp_path / "source"), tmp_path)
    assert_sound(out)
    assert [(row["role"], row["text"]) for row in rows(out, "messages")][:3] == [
        ("describer", "A skater, gliding"),
        ("matcher", "one leg out?"),
        ("describer", "yep"),
    ]
    assert [row["choice_id"] for row in rows(out, "choices")] == ["C", "A", "B", "L"]


def test_a_study_becomes_a_game_that_imports_with_the_same_words(tmp_path):
    lab = Lab(write_study(tmp_path), tmp_path / "P01").begin()
    lab.say()
    lab.pick()
    lab.wait(1.6)
    lab.leave()
    lab.say("the odd one")
    lab.act("select", lab.wrong)
    lab.wait(0.3)
    lab.say("no left")
    lab.pick()
    lab.wait(1.6)
    lab.play_trials()
    out = exported(lab.folder, tmp_path / "out", "refbank")
    assert_sound(out)
    said = [(row["role"], row["text"]) for row in rows(out, "messages") if row["trial_id"] == "1"]
    question = ("matcher", "This one?")
    assert said == [("describer", "the odd one"), question, ("describer", "no left"), question]
    ours = read_examples([lab.folder]).examples
    theirs = corpus_examples("refbank", out).examples
    assert len(ours) == 4
    for our, their in zip(ours, theirs, strict=True):
        assert [token for token in our.tokens if token != "<sil>"] == list(their.tokens)
        assert their.target.startswith(our.scene.piece(our.target).shape + "-")


def test_a_flag_excludes_and_its_reason_stays_text(tmp_path):
    lab = Lab(write_study(tmp_path, trials={"practice": 0, "main": 2}), tmp_path / "P01").begin()
    lab.send(commands.Flag(round=1, reason="=1+1"))
    lab.play_trials()
    trials = rows(exported(lab.folder, tmp_path / "out", "refbank"), "trials")
    reasons = [(row["exclude"], row["exclusion_reason"]) for row in trials]
    assert reasons == [("TRUE", "'=1+1"), ("FALSE", "NA")]


def test_every_kind_of_session_fits_into_one_set_of_tables(tmp_path):
    folders = [folder for folder in SAMPLES.glob("*log-1") if folder.name != "chat-log-1"]
    assert pentogame("export", *folders, "--to", "refbank", "--out", tmp_path / "out").status == 0
    assert_sound(tmp_path / "out")


def test_sessions_with_no_finished_trial_are_refused(tmp_path):
    folder = session(tmp_path / "s", ("red", None))
    message = refusal("export", folder, "--to", "refbank", "--out", tmp_path / "out")
    assert "no finished main trial" in message and not (tmp_path / "out").exists()
