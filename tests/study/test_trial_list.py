import hashlib
import json
import shutil
from itertools import combinations, pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pentogame.cli.study.preview import preview_record
from pentogame.study.file.reading import read_study
from pentogame.study.schedule import schedule
from tests.support.command import pentogame, refusal
from tests.support.paths import SAMPLES
from tests.support.studies import write_study

SAMPLE = SAMPLES / "study-2" / "study.toml"


def listed(folder, text, trials=(), **keys):
    (folder / "trials.csv").write_text(text, encoding="utf-8", newline="")
    return write_study(folder, trials={"file": "trials.csv", **dict(trials)}, **keys)


def shown(path, *options):
    return json.loads(pentogame("study", "preview", path, "--json", *options).out)["trials"]


def test_the_sample_of_format_2_keeps_its_meaning():
    trials = sorted(shown(SAMPLE), key=lambda trial: trial["row"])
    assert [(t["block"], t["target"], t["delay"], t.get("partner")) for t in trials] == [
        (0, "A", 0, None),
        (1, "red X", 0.25, "Sam"),
        (1, "blue T", 0, "Sam"),
        (2, "red X", 0.5, "Robin"),
        (2, "blue T", 0, "Robin"),
    ]
    assert [(p["shape"], p["x"], p["y"], p["rotation"]) for p in trials[1]["pieces"]] == [
        ("X", 0.25, 0.25, 0),
        ("T", 0.75, 0.25, 0),
        ("F", 0.75, 0.75, 90),
    ]
    last = shown(SAMPLE, "--list", 2)[-1]
    assert (last["decoy"], last["item"]) == ("blue T", {"item": "Kreuz, rot", "score": "5"})


def test_a_new_study_needs_only_figures_and_a_file(tmp_path):
    pentogame("study", "new", tmp_path)
    shutil.copytree(SAMPLES / "figures-1", tmp_path / "own")
    (tmp_path / "t.csv").write_text("target,pieces\nBall,roof|ball\nroof.svg,roof|ball\n")
    path = tmp_path / "study.toml"
    text = path.read_text(encoding="utf-8")
    text = text.replace("\n[trials]\n", '\nfigures = "own"\n[trials]\nfile = "t.csv"\n')
    path.write_text(text, encoding="utf-8")
    assert [trial["target"] for trial in shown(path)] == ["ball", "roof"]
    assert "no use for practice, main, repeats" in pentogame("study", "preview", path).err


def test_an_example_is_copied_whole_and_overwrites_nothing(tmp_path, monkeypatch):
    shutil.copytree(SAMPLE.parent, tmp_path / "examples" / "listed")
    monkeypatch.setattr("pentogame.study.file.template.EXAMPLES", tmp_path / "examples")
    copy = tmp_path / "mine"
    assert "listed" in refusal("study", "new", copy, "--example", "other")
    assert pentogame("study", "new", copy, "--example", "listed").status == 0
    assert shown(copy / "study.toml") == shown(SAMPLE)
    (copy / "study.toml").unlink()
    assert "trials.csv: it is there" in refusal("study", "new", copy, "--example", "listed")


def test_a_slip_in_a_blocks_name_is_pointed_out(tmp_path):
    path = listed(tmp_path, "target,pieces,block\nX,X|T,test 1\nT,X|T,test1\n")
    assert "'test 1' and 'test1' run as two blocks" in pentogame("study", "preview", path).err


def test_a_german_spreadsheets_file_means_the_same(tmp_path):
    plain = shown(listed(tmp_path, "target,pieces,delay,wrong_pick\nX,X|T,1.5,yes\n"))
    saved = "\ufeffVersuch;;;\r\nTarget;Pieces;Delay;Wrong pick;\r\n;;;\r\n x ;X | T;1,5;WAHR;\r\n"
    assert shown(listed(tmp_path, saved)) == [plain[0] | {"row": 4}]
    assert plain[0]["decoy"] == "T"


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("target", "F", "not among its pieces"),
        ("target", "", "it is empty"),
        ("pieces", "X|dog", "no built-in piece"),
        ("pieces", "X|x", "given twice"),
        ("pieces", "X", "needs 2 to 100"),
        ("pieces", "X|tangram A", "cannot share a board"),
        ("places", "A1", "1 places for 2 pieces"),
        ("places", "A1|a1", "lie on each other"),
        ("places", "0.5 0.5|2 0.5", "must be from"),
        ("list", "3", "no row is in list 2"),
        ("block", "", "it is empty"),
        ("condition", "wizzard", "Did you mean 'wizard'"),
        ("practice", "maybe", "not yes or no"),
        ("delay", "500", "from 0 to 60"),
        ("wrong_pick", "X", "it is the target"),
        ("sound", "none.wav", "none.wav"),
        ("item", "#NAME?", "formula"),
    ],
)
def test_a_mistake_is_refused_with_row_column_and_cause(tmp_path, column, cell, cause):
    good = {"target": "X", "pieces": "X|T", "list": "1", "block": "a", "condition": "wizard"}
    good.setdefault(column, "")
    rows = (good, good.values(), (good | {column: cell}).values())
    path = listed(tmp_path, "\n".join(",".join(row) for row in rows))
    message = refusal("wizard", path, "--participant", "P1")
    assert f"trials.csv, row 3, column {column}: " in message and cause in message
    assert not (tmp_path / "sessions").exists()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("XTF", max_size=9).map("XTF".__add__), min_size=1, max_size=3))
def test_shuffling_keeps_the_blocks_and_repeats_no_target(tmp_path_factory, blocks):
    assume(all(2 * block.count(target) <= len(block) for block in blocks for target in "XTF"))
    rows = [f"{target},X|T|F,{n}" for n, block in enumerate(blocks) for target in block]
    text = "\n".join(["target,pieces,block", *rows])
    study = read_study(listed(tmp_path_factory.mktemp("s"), text, {"order": "shuffled"})).study
    plans = [schedule(study, 1, f"P{number}") for number in range(12)]
    assert plans[1] == schedule(study, 1, "p1") and any(plan != plans[0] for plan in plans)
    for plan in plans:
        assert all(one.target != other.target for one, other in pairwise(plan))
        assert sorted(planned.trial.row for planned in plan) == list(range(2, len(rows) + 2))
        assert [planned.trial.block_name for planned in plan] == [row[-1] for row in rows]
        for one, other in combinations(plan[0].scene.pieces, 2):
            assert max(abs(one.x - other.x), abs(one.y - other.y)) > one.size


def test_a_block_that_must_repeat_a_target_cannot_be_shuffled(tmp_path):
    path = listed(tmp_path, "target,pieces\nX,X|T\nX,X|T\n", {"order": "shuffled"})
    assert "row 3, column target: 'X' is the target in 2 of" in refusal("study", "preview", path)


@pytest.mark.parametrize("order", ["fixed", "shuffled"])
def test_drawn_conditions_can_keep_their_order_and_share_their_pieces(tmp_path, order):
    trials = {"main": 18, "repeats": 2, "same_pieces": True, "order": order}
    conditions = [{"name": name} for name in "cab"]
    path = write_study(tmp_path, trials=trials, conditions=conditions, condition_order="fixed")
    plans = [schedule(read_study(path).study, 1, f"P{number}")[2:] for number in range(8)]
    assert any(plan != plans[0] for plan in plans) == (order == "shuffled")
    for plan in plans:
        assert "".join(planned.trial.condition for planned in plan[::6]) == "cab"
        assert all(one.target != other.target for one, other in pairwise(plan))
    everything = [planned for plan in plans for planned in plan]
    assert len({planned.target for planned in everything}) == 3
    assert len({(p.id, p.shape, p.color) for each in everything for p in each.scene.pieces}) == 15


def test_a_mistake_in_a_blocks_question_has_its_line(tmp_path):
    path = shutil.copytree(SAMPLE.parent, tmp_path / "s") / "study.toml"
    path.write_text(path.read_text().replace('text = "And now?"', 'txet = "And now?"'))
    assert "line 33: blocks[2].questions[1].txet" in refusal("study", "preview", path)


@pytest.mark.parametrize("stored", json.loads((SAMPLES / "schedules-1.json").read_text()))
def test_a_study_of_format_1_gives_the_schedule_that_it_gave(tmp_path, stored):
    """Each digest is of the whole preview, as the last release with only that format printed it."""
    path = tmp_path / "study.toml"
    path.write_bytes(stored["study"].encode())
    record = preview_record(read_study(path), stored["list"], "P001")
    digest = hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()
    assert digest == stored["sha256"]
