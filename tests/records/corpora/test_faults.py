"""Files as people save them read the same; damaged ones are named with place and cause."""

import csv
import io
import re

import pytest

from pentogame.errors import InputError
from pentogame.records.corpora.catalogue import corpus_examples, read_corpus
from tests.support.native import HAWKINS, MAKERS

HEADER, *ROWS = HAWKINS.splitlines(keepends=True)


def saved_with(**dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(csv.reader(HAWKINS.splitlines()))
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + HAWKINS.replace("\n", "\r\n"),
        saved_with(delimiter=";"),
        saved_with(delimiter="\t", quoting=csv.QUOTE_ALL),
        "Tangram chats\n\n" + HEADER.upper() + ",,,,,,,\n" + "\n".join(ROWS),
        HEADER + "".join(reversed(ROWS)),
        HAWKINS.replace("director", " Director "),
    ],
)
def test_a_table_saved_another_way_reads_the_same(tmp_path, text):
    clean = corpus_examples("hawkins", MAKERS["hawkins"](tmp_path))
    (tmp_path / "tangramsSequential.csv").write_bytes(text.encode())
    assert corpus_examples("hawkins", tmp_path) == clean


def test_decimal_commas_read_the_same(tmp_path):
    clean = read_corpus("kth", MAKERS["kth"](tmp_path))
    for table in tmp_path.rglob("*.tsv"):
        text = re.sub(r"(\d)\.(\d)", r"\1,\2", table.read_text().replace("17.0", "17.000"))
        table.write_text(text.replace("\t", ";"))
    assert read_corpus("kth", tmp_path) == clean


def short_form(text):
    head, body = text.split("\n\n")
    lines = [line for line in body.splitlines() if not line.endswith(":")]
    return (
        head + "\n\n" + "\n".join(line.split(" = ")[-1].removeprefix("tiers? ") for line in lines)
    )


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: short_form(text).encode(),
        lambda text: text.replace("Hufeisen", 'Hufeisen\n""').encode(),
    ],
)
def test_a_textgrid_saved_another_way_reads_the_same(tmp_path, save):
    clean = corpus_examples("take", MAKERS["take"](tmp_path))
    (grid,) = tmp_path.rglob("*.TextGrid")
    grid.write_bytes(save(grid.read_text(encoding="utf-8")))
    assert corpus_examples("take", tmp_path) == clean


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "message"),
    [
        ("hawkins", "*.csv", b"clickedObj", b"clicked", "line 1: the header lacks clickedObj"),
        ("hawkins", "*.csv", b",H,A,", b",Q,A,", "line 5: intendedObj is 'Q', not one of A, B"),
        ("hawkins", "*.csv", b",L,L,sleepy monk", b",L", "line 8: 6 cells, but the header has 8"),
        ("hawkins", "*.csv", b'gliding"', b"gliding", "line 2: a quotation mark left open"),
        ("hawkins", "*.csv", b"1500000008000", b"1.5E+12", "line 5: msgTime is '1.5E"),
        ("hawkins", "*.csv", "é".encode(), b"\xe9", "line 5: not UTF-8"),
        ("hawkins", "*.csv", b"1500000008000", b"1500000008", "line 5: .* in milliseconds"),
        ("hawkins", "*.csv", b"1500000008000", b'"1,5E+12"', "line 5: .* with all its digits"),
        ("hawkins", "*.csv", b"yep", b"#NAME?", "line 4: contents is .*a spreadsheet took it"),
        ("kth", "events.tsv", b"0.04", b"0,04", "line 3: SIZE is '0.01', not .* decimal comma"),
        ("kth", "utts.tsv", b"17.0", b"17,000", "line 6: END_TIME is '17,000', .* decimal point"),
        ("kth", "events.tsv", b"2\tfalse", b"2\ttrue", "line 2: round 1 has 2 referents"),
        ("kth", "utts.tsv", b"17.0", b"1.0", "line 6: END_TIME is '1.0', not at or after"),
        ("take", "*.TextGrid", b"xmax = 2.3", b"xmax = ?", "tier A-words, interval 2: a number"),
        ("take", "*.TextGrid", b'Haken"', b"Ha", "tier A-words, interval 10: the file ends"),
        ("take", "*.TextGrid", b'"Haken"', b'"Haken" da', r"line \d+: 'da' stands after the"),
        ("take", "*.TextGrid", b'"Episode"', b'"Runde"', "no interval tier 'Episode'"),
        ("take", "r1_1.xml", b"</objects>", b"", "mismatched tag: line 27"),
        ("take", "r1_1.xml", b"cyan", b"teal", "piece tile-1: the colour 'teal'"),
        ("takecv", "r1_p2_1.xml", b'x="160"', b'x="a"', "object 7: x of <position> is 'a'"),
        ("kilogram", "dense.json", b'"whole"', b'"all"', r"page-C\.annotations\[0\]\.whole: Field"),
        ("kilogram", "dense.json", b'"page-C":', b'"page-C"', "Invalid JSON: .* line 2"),
    ],
)
def test_damage_is_named(tmp_path, name, file, old, new, message):
    path = min(MAKERS[name](tmp_path).rglob(file))
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(InputError, match=message) as error:
        read_corpus(name, tmp_path)
    assert str(error.value).startswith(str(path))


@pytest.mark.parametrize(("name", "other"), [(a, b) for a in MAKERS for b in MAKERS if a != b])
def test_another_corpus_as_source_is_refused(tmp_path, name, other):
    with pytest.raises(InputError, match="corpus's folder"):
        read_corpus(name, MAKERS[other](tmp_path))


def test_a_doubtful_episode_or_a_stray_textgrid_is_reported_and_the_rest_is_read(tmp_path):
    (grid,) = MAKERS["take"](tmp_path).rglob("*.TextGrid")
    grid.write_bytes(grid.read_bytes().replace(b'"3"', b'"1"'))
    (tmp_path / "notes.TextGrid").touch()
    corpus = read_corpus("take", tmp_path)
    assert [played.label for played in corpus.logs[0].state.rounds] == ["2"]
    assert corpus.skipped.count(("take-r1", "1", "several episodes have this number")) == 2
    assert "notes.TextGrid is not named like" in corpus.skipped[-1].reason


def test_half_a_kth_session_is_refused(tmp_path):
    (MAKERS["kth"](tmp_path) / "pair-2" / "utts.tsv").unlink()
    with pytest.raises(InputError, match=r"pair-2.utts\.tsv: missing"):
        read_corpus("kth", tmp_path)


@pytest.mark.parametrize("name", ["take", "takecv"])
def test_the_whole_pentoref_release_reads_as_the_one_corpus(tmp_path, name):
    for corpus in ("take", "takecv"):
        MAKERS[corpus](tmp_path / "release" / f"{corpus.upper()}_PENTOREF" / "derived_data")
    alone = read_corpus(name, tmp_path / "release" / f"{name.upper()}_PENTOREF")
    assert read_corpus(name, tmp_path / "release") == alone
    assert read_corpus(name, tmp_path) == alone
