import shutil
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.errors import InputError
from pentogame.study.file.reading import read_study
from pentogame.study.participants.enrolment import enrol, participants, unreplaced, unused_id
from pentogame.study.participants.progress import progress_of
from pentogame.study.participants.withdrawal import withdraw
from tests.support.paths import SAMPLES
from tests.support.studies import write_study
from tests.support.taking_part import take_part


def two_lists(folder):
    return read_study(write_study(folder, conditions=[{"name": "a"}, {"name": "b"}]))


@pytest.fixture
def file(tmp_path):
    return two_lists(tmp_path)


def facts(people):
    return [(p.id, p.list, p.replaces, p.status) for p in people]


def test_lists_take_turns_and_a_replacement_inherits_the_earliest_open_one(file):
    for status in ("completed", "dropout", "unfinished", "declined"):
        take_part(file, unused_id(file), status)
    assert facts(participants(file)) == [
        ("P001", 1, None, "completed"),
        ("P002", 2, None, "dropout"),
        ("P003", 2, "P002", "unfinished"),
        ("P004", 1, None, "declined"),
    ]
    assert [p.id for p in unreplaced(participants(file))] == ["P004"]


def test_an_unfinished_session_resumes_until_it_is_replaced(file):
    first = take_part(file, "P1", "unfinished")
    assert (enrol(file, " p1 ").folder, enrol(file, "p1").status) == (first.folder, "unfinished")
    with FileLock(first.folder / ".lock"), pytest.raises(InputError, match="is running"):
        enrol(file, "P2", "P1")
    assert take_part(file, "P2", replaces="p1").list == first.list
    with pytest.raises(InputError, match="P1 has dropped out"):
        enrol(file, "P1")
    for leaver, cause in (("P1", "replaced, by P2"), ("P2", "has completed"), ("P9", "no partic")):
        with pytest.raises(InputError, match=cause):
            enrol(file, "P3", leaver)


@pytest.mark.parametrize("id", ["", "../x", "a b", "Jörg", "P1.", "NUL", "com1", "x" * 33, "p1"])
def test_unsafe_and_used_ids_are_refused(file, id):
    take_part(file, "P1")
    with pytest.raises(InputError, match=r"cannot be an ID|only once"):
        enrol(file, id)
    assert len(participants(file)) == 1


def test_a_folder_of_other_files_is_not_taken_over(file):
    (file.data / "notes").mkdir(parents=True)
    (file.data / "notes" / "plan.txt").touch()
    with pytest.raises(InputError, match="is there already"):
        enrol(file, "Notes")


def test_an_id_that_never_began_is_offered_again_unless_it_is_starting(file):
    person = enrol(file, unused_id(file))
    (person.folder / "events.jsonl").write_text('{"type":"sess')
    assert unused_id(file) == person.id
    with FileLock(person.folder / ".lock"):
        assert unused_id(file) == "P002"


def test_programs_that_enrol_at_once_share_out_the_lists(file):
    with ThreadPoolExecutor(6) as pool:
        people = list(pool.map(lambda n: enrol(file, f"P{n}"), range(6)))
    assert Counter(p.list for p in people) == {1: 3, 2: 3}
    assert len(participants(file)) == 6


def test_the_logs_outlive_the_register(file):
    for number, status in enumerate(("dropout", "completed", "unfinished", "declined")):
        take_part(file, f"P{9 - number}", status)
    before = participants(file)
    (file.data / "participants.json").unlink()
    assert participants(file) == before


@pytest.mark.parametrize("line", [0, 4])
def test_a_damaged_session_does_not_stop_the_study(file, line):
    log = take_part(file, "P1", "unfinished").folder / "events.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    lines[line] = b"\xff\0 oops\n"
    log.write_bytes(b"".join(lines))
    assert take_part(file, "P2").list == 2
    progress = progress_of(file)
    assert [p.trials for p in progress.participants] == [0, 4]
    assert "P1's trials are not counted" in progress.warnings[0]
    assert enrol(file, "P3", "P1").list == 1


def test_the_first_register_format_still_reads(file):
    file.data.mkdir()
    shutil.copy(SAMPLES / "participants-1.json", file.data / "participants.json")
    assert facts(participants(file)) == [("P001", 2, None, "withdrawn"), ("P002", 2, "P001", "new")]


@settings(max_examples=12)
@given(st.lists(st.sampled_from(["completed", "dropout", "declined", "withdraw"]), max_size=6))
def test_the_lists_are_balanced_once_everyone_who_left_is_replaced(fates):
    with tempfile.TemporaryDirectory() as folder:
        file = two_lists(folder)
        for fate in fates:
            if fate != "withdraw":
                take_part(file, unused_id(file), fate)
            elif everyone := participants(file):
                withdraw(file, everyone[0].id)
        while unreplaced(participants(file)):
            take_part(file, unused_id(file))
        first, second = progress_of(file).lists
    assert first.completed - second.completed in (0, 1)
