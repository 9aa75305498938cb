import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.cells import csv_bytes, harmless


@pytest.mark.parametrize(
    "text", ["=1+1", "+1-1", "-1+A1", "-1;=1", "-1\n=1", "-", "@SUM(A1)", " =1", "\t=1", "＝1"]
)
def test_a_formula_becomes_text(text):
    assert harmless(text).startswith("'")


@pytest.mark.parametrize(
    "cell", [-1.5, "-1", "+2", "-0.5", "-0,5", None, "", "red-X", "a + b", "über <sil>"]
)
def test_all_else_is_left_alone(cell):
    assert harmless(cell) == cell


@given(st.text(' \t\r\n;,"=+-@a', max_size=8))
def test_no_cell_starts_a_formula_whichever_separator_is_assumed(text):
    ((cell,),) = csv.reader(io.StringIO(csv_bytes([[text]]).decode(), newline=""))
    assert cell.replace("'", "") == text
    assert not any(re.match(r'[ "]*[=+\-@]', part) for part in re.split("[;\t\r\n]", cell))
