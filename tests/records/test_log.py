import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.errors import InputError
from pentogame.records.folders import DRAFT_PREFIX, find_sessions, new_session_folder
from pentogame.records.log import LOG_NAME, LogWriter, read_log
from tests.support.played import SAMPLE, session

WHOLE = (SAMPLE / LOG_NAME).read_bytes()
LINES = WHOLE.splitlines(keepends=True)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")

    def read(content):
        (folder / LOG_NAME).write_bytes(content)
        return read_log(folder)

    return read


def test_a_log_of_format_1_still_opens():
    first, second = read_log(SAMPLE).state.rounds
    assert first.tokens == ["ähm", "<sil>", "kreuz"]
    assert first.steps[-1].token.end == 2.25
    assert first.belief == pytest.approx((0.97, 0.03))
    assert (first.outcome, second.outcome, second.seconds) == ("found", "skipped", 2)


def test_each_event_can_be_read_as_soon_as_it_is_appended(tmp_path):
    events, writer = read_log(SAMPLE).events, LogWriter(tmp_path)
    for count, event in enumerate(events, 1):
        writer.append(event)
        assert read_log(tmp_path).events == events[:count]
    writer.close()


def test_a_log_cut_at_any_byte_opens_up_to_its_last_whole_event(read):
    events = read_log(SAMPLE).events
    for cut in range(len(LINES[0]) - 1, len(WHOLE) + 1):
        assert read(WHOLE[:cut]).events == events[: WHOLE.count(b"\n", 0, cut + 1)]


@given(st.integers(0, len(LINES[0]) - 2))
def test_a_log_cut_within_its_header_says_so(read, cut):
    with pytest.raises(InputError, match="no whole event"):
        read(WHOLE[:cut])


@settings(max_examples=200)
@given(st.integers(1, len(LINES) - 2), st.integers(1, 30), st.sampled_from([b"", b"\0", b"\xff"]))
def test_damage_in_the_middle_is_reported_with_its_line(read, index, kept, junk):
    lines = [*LINES[:index], LINES[index][:-2][:kept] + junk + b"\n", *LINES[index + 1 :]]
    with pytest.raises(InputError, match=f"{LOG_NAME}, line {index + 1}: damaged"):
        read(b"".join(lines))


def test_an_event_that_cannot_happen_is_damage(read):
    with pytest.raises(InputError, match=r"line 4: damaged: .*round 1, which is not being played"):
        read(b"".join(LINES[:3] + LINES[4:]))


def test_two_logs_joined_are_refused(read):
    with pytest.raises(InputError, match=f"line {len(LINES) + 1}: .*one session event"):
        read(WHOLE + WHOLE)


def test_a_newer_format_is_refused_whatever_it_looks_like(read):
    with pytest.raises(InputError, match=r"format version 2.*Update pentogame"):
        read(b'{"format": 2, "everything": "else"}\n')


def test_a_log_saved_by_an_editor_reads_the_same(read):
    assert read(b"\xef\xbb\xbf" + WHOLE.replace(b"\n", b"\r\n\r\n")).events == read(WHOLE).events


def test_a_new_folder_never_replaces_an_old_one(tmp_path):
    names = [new_session_folder(tmp_path, "game").name for _ in range(3)]
    assert names == ["game", "game-2", "game-3"]


def test_sessions_are_found_once_in_natural_order_without_unfinished_imports(tmp_path):
    late, early = session(tmp_path / "r10"), session(tmp_path / "r2")
    session(tmp_path / f"{DRAFT_PREFIX}x" / "r3")
    assert find_sessions([tmp_path, late, early / LOG_NAME]) == [early, late]
