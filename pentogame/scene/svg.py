"""Reads an SVG file into a form that stands alone and is quick to draw."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pentogame.errors import InputError

MAX_BYTES = 5_000_000
_MAX_ELEMENTS = 20_000
_MAX_DEPTH = 30

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
_HREF = "xlink:href"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_IMAGES = {"image", "feImage"}
_DRAWN = {"path", "polygon", "polyline", "rect", "circle", "ellipse", "line", "text", "image"}
_UNSEEN = {"script", "metadata", "foreignObject", "animate", "animateColor", "animateTransform"}
# Pictures are known by their first bytes. The stated type can be wrong, and an SVG can hold links.
_EMBEDDED = re.compile(r"data:[\w/+-]*;base64,\s*((iVBORw0KGgo|/9j/)[A-Za-z0-9+/=\s]*)")


def read_svg(path: Path) -> tuple[bytes, bytes]:
    """The file's own bytes, and its drawing as UTF-8 SVG that refers to nothing outside itself."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: a figure may take up {MAX_BYTES // 10**6} MB at most")
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path}: cannot read it as SVG: {error}") from error
    if root.tag not in ("svg", f"{{{_SVG}}}svg"):
        raise InputError(f"{path}: it is XML, but not SVG")
    try:
        _check_extent(root, {})
        _make_plain(root)
        named = {f"#{element.get('id')}": element for element in root.iter() if element.get("id")}
        _check_extent(root, named)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    if not any(element.tag in _DRAWN for element in root.iter()):
        raise InputError(f"{path}: it draws nothing")
    root.attrib |= {"xmlns": _SVG, "xmlns:xlink": _XLINK}
    return content, ElementTree.tostring(root, encoding="unicode").encode()


def _check_extent(root: Element, named: dict[str, Element]) -> None:
    """Refuse a drawing that is too large or too deep. `named` holds the targets of links.

    An element counts once for each use, since a few nested uses can stand for billions.
    """
    seen = 0

    def visit(element: Element, depth: int) -> None:
        nonlocal seen
        seen += 1
        if seen > _MAX_ELEMENTS:
            raise ValueError(f"a figure may have {_MAX_ELEMENTS:,} elements at most; simplify it")
        if depth > _MAX_DEPTH:
            raise ValueError(
                f"its groups and uses may nest {_MAX_DEPTH} deep at most; ungroup them"
            )
        for child in element:
            visit(child, depth + 1)
        used = named.get(element.get(_HREF, ""))
        if used is not None:
            visit(used, depth + 1)

    visit(root, 0)


def _make_plain(element: Element) -> None:
    """Drops namespaces, editors' notes and animation, and refuses links to other files."""
    element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
    link = element.get("href", element.get(f"{{{_XLINK}}}href", "")).strip()
    element.attrib = {
        name: value
        for name, value in element.items()
        if name == _SPACE or (name != "href" and name[0] != "{")
    }
    if link and element.tag != "a":
        if element.tag in _IMAGES and (picture := _EMBEDDED.fullmatch(link)):
            kind = "jpeg" if picture[2] == "/9j/" else "png"
            link = f"data:image/{kind};base64,{picture[1]}"
        elif element.tag in _IMAGES or link[0] != "#":
            raise ValueError(
                f"it links to “{link[:60]}”. A figure must stand alone: embed pictures in it, "
                "as PNG or JPEG."
            )
        element.set(_HREF, link)
    tags = [(child, child.tag.removeprefix(f"{{{_SVG}}}")) for child in element]
    element[:] = [child for child, tag in tags if tag[0] != "{" and tag not in _UNSEEN]
    for child in element:
        _make_plain(child)
