"""The manual says enough to read a log without pentogame."""

import re
from typing import get_args

import pytest

from pentogame.game.events import Event, StudyInfo, Trial
from pentogame.locations import demo_session
from pentogame.records.log import LOG_NAME, read_log
from tests.support.paths import ROOT, SAMPLES

PAGE = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
PYTHON_PAGE = (ROOT / "docs" / "reference" / "python.md").read_text(encoding="utf-8")
READER = re.findall(r"```python\n(.*?)```", PYTHON_PAGE, re.DOTALL)[-1]


@pytest.mark.parametrize("kept", [1, 0.9, 0.5])
@pytest.mark.parametrize("folder", [demo_session(), *sorted(SAMPLES.glob("*log-1"))])
def test_the_pages_reader_agrees_with_ours(folder, kept, tmp_path):
    content = (folder / LOG_NAME).read_bytes()
    (tmp_path / LOG_NAME).write_bytes(content[: round(len(content) * kept)])
    page = {}
    assert "pentogame" not in READER
    exec(READER, page)
    theirs, ours = page["read_rounds"](tmp_path / LOG_NAME), read_log(tmp_path).state.rounds
    assert ours
    for their, our in zip(theirs, ours, strict=True):
        assert (their["round"], their["target"]) == (our.number, our.target)
        assert (tuple(their["picks"]), their["outcome"]) == (our.picks, our.outcome)
        assert [
            (token["text"], token.get("start"), token.get("end"), tuple(token.get("belief", ())))
            for token in their["tokens"]
        ] == [(s.token.text, s.token.start, s.token.end, s.belief or ()) for s in our.steps]


def test_the_example_lines_are_the_demos():
    lines = re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1].splitlines()
    assert set(lines) <= set((demo_session() / LOG_NAME).read_text().split("\n"))


def test_every_event_and_key_is_on_the_page():
    for kind in get_args(get_args(Event)[0]):
        name = kind.model_fields["type"].default
        rows = re.findall(rf"^\| [^|]*`{name}`[^|]*\|([^|]*)\|", PAGE, re.MULTILINE)
        keys = set(kind.model_fields) - {"type", "t", "round"}
        assert rows and keys <= set(re.findall(r"`(\w+)`", rows[0])), name
    assert all(f"`{key}`" in PAGE for key in (*Trial.model_fields, *StudyInfo.model_fields))


def test_every_sample_is_on_the_page():
    for sample in SAMPLES.glob("[!.]*"):
        assert f"`{sample.name}`" in PAGE
