from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.errors import InputError
from pentogame.scene.figures import MAX_ON_BOARD, Figures, figures_in, read_figures
from pentogame.scene.svg import MAX_BYTES
from tests.support.figures import SHAPES, svg, write_figures

BALL = SHAPES["ball"]
DOUBLING = "".join(
    f'<g id="g{n}"><use href="#g{n + 1}"/><use href="#g{n + 1}"/><use href="#g{n + 1}"/></g>'
    for n in range(12)
)


@pytest.fixture
def folder(tmp_path):
    return write_figures(tmp_path / "lab")


def test_the_family_follows_the_drawings_and_not_how_they_were_saved(folder):
    family = read_figures(folder).family
    (folder / "ball.svg").unlink()
    (folder / "ball.SVG").write_bytes(svg(BALL).replace("\n", "\r\n").encode("utf-8-sig"))
    (folder / "._ball.svg").write_bytes(b"\0\5")
    (folder / "notes.txt").touch()
    assert read_figures(folder).family == family
    write_figures(folder, {"roof": BALL})
    assert read_figures(folder).family != family


def test_a_copy_is_the_same_set_whatever_the_names(folder, tmp_path):
    write_figures(folder, {"Ba\u0308r & co.v2 ": BALL})
    figures, session = read_figures(folder), tmp_path / "session"
    assert figures_in(session) is None
    read_figures(write_figures(tmp_path / "old", {"a": BALL, "b": BALL})).copy_to(session)
    figures.copy_to(session)
    copy = figures_in(session)
    assert (copy.family, copy.names) == (figures.family, ("Bär & co.v2 ", *sorted(SHAPES)))
    assert (copy.folder / "ball.svg").read_bytes() == (folder / "ball.svg").read_bytes()


def test_a_labs_originals_are_never_replaced(folder, tmp_path):
    originals = write_figures(tmp_path / "figures", {"a": BALL, "b": BALL})
    read_figures(originals).copy_to(tmp_path)
    with pytest.raises(InputError, match="holds other figures"):
        read_figures(folder).copy_to(tmp_path)
    assert read_figures(originals).names == ("a", "b")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "cannot read it as SVG"),
        (svg("<g>"), "mismatched tag: line 3"),
        ("<html/>", "not SVG"),
        (svg(""), "draws nothing"),
        (svg(BALL + " " * MAX_BYTES), "5 MB"),
        (svg("<g>" * 2000 + BALL + "</g>" * 2000), "30 deep"),
        (svg(f'<g id="a">{BALL}<use href="#a"/></g>'), "30 deep"),
        (svg(BALL + DOUBLING), "20,000 elements"),
        (svg('<image xlink:href="photo.png"/>'), "links to “photo.png”"),
        (svg('<image href="data:image/png;base64,PHN2Zy8+"/>'), "PNG or JPEG"),
        (svg(BALL + '<use href="ball.svg#a"/>'), "links to"),
        ('<!DOCTYPE svg [<!ENTITY e SYSTEM "ball.svg">]>' + svg("<text>&e;</text>"), "entity"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_figure_is_named_with_its_cause(folder, content, cause):
    (folder / "bad.svg").write_text(content)
    with pytest.raises(InputError, match=rf"bad\.svg: .*{cause}"):
        read_figures(folder)


def test_a_style_sheet_beside_the_figure_is_not_passed_on(folder):
    (folder / "ball.svg").write_text('<?xml-stylesheet type="text/css" href="a.css"?>' + svg(BALL))
    assert b"a.css" not in read_figures(folder).drawings["ball"]


def test_too_few_figures_are_refused(folder, tmp_path):
    with pytest.raises(InputError, match=r"holds 0 pictures"):
        read_figures(tmp_path)
    with pytest.raises(InputError, match="cannot read the figures"):
        read_figures(tmp_path / "nowhere")
    with pytest.raises(InputError, match="2 to 4 of these, not 5"):
        read_figures(folder).board(5)


@given(st.integers(2, MAX_ON_BOARD), st.integers())
def test_a_board_deals_different_figures_by_seed_and_has_room_to_move(count, seed):
    drawings = dict.fromkeys(map(str, range(120)), b"")
    board = Figures(None, "figures-x", drawings, drawings).board(count)
    scene = board.deal(Random(seed))
    assert scene == board.deal(Random(seed))
    assert len({p.shape for p in scene.pieces}) == len({(p.x, p.y) for p in scene.pieces}) == count
    assert board.move(scene, "p1", Random(seed)) != scene
