"""The twelve classic tangram figures, A to L, each laid from the seven tans.

The unit is the side of the square tan, and y points down. A heading is in degrees clockwise from
the right: 90 is down, 180 left and 270 up. A tan is placed by one corner and the heading of one
side from that corner; the other side from there lies clockwise of it.
"""

import math

Point = tuple[float, float]
Polygon = tuple[Point, ...]

_ROOT = math.sqrt(2)
_HALF_ROOT = _ROOT / 2
_ORIGIN = (0.0, 0.0)


def _step(start: Point, heading: float, distance: float) -> Point:
    angle = math.radians(heading)
    return start[0] + distance * math.cos(angle), start[1] + distance * math.sin(angle)


def _triangle(right_angle: Point, heading: float, leg: float) -> Polygon:
    return right_angle, _step(right_angle, heading, leg), _step(right_angle, heading + 90, leg)


def _small(right_angle: Point, heading: float) -> Polygon:
    return _triangle(right_angle, heading, 1)


def _medium(right_angle: Point, heading: float) -> Polygon:
    return _triangle(right_angle, heading, _ROOT)


def _large(right_angle: Point, heading: float) -> Polygon:
    return _triangle(right_angle, heading, 2)


def _square(corner: Point, heading: float) -> Polygon:
    _, first, last = _small(corner, heading)
    return corner, first, _step(first, heading + 90, 1), last


def _parallelogram(tip: Point, heading: float, *, flipped: bool = False) -> Polygon:
    """The tan from a sharp corner. Its long side comes first, or its short one if flipped."""
    first_side, last_side = (1, _ROOT) if flipped else (_ROOT, 1)
    first = _step(tip, heading, first_side)
    return tip, first, _step(first, heading + 45, last_side), _step(tip, heading + 45, last_side)


def _dancer() -> tuple[Polygon, ...]:
    hem = _ROOT + 2
    return (
        _square(_step(_ORIGIN, 45, 1.1), 283),
        _parallelogram(_ORIGIN, 90),
        _large((_ROOT, _ROOT), 135),
        _large((_ROOT, hem), 180),
        _small((-_HALF_ROOT, hem + _HALF_ROOT), 225),
        _medium((0, hem), 0),
        _small((_HALF_ROOT, hem + _HALF_ROOT + 1), 180),
    )


def _kneeler() -> tuple[Polygon, ...]:
    neck = (1, -3)
    return (
        _square(neck, 204),
        _medium(neck, 341),
        _large(neck, 90),
        _large(_ORIGIN, 270),
        _parallelogram((2, 0), 225),
        _small(_step(_ORIGIN, 225, 1), 315),
        _small(_step(_ORIGIN, 225, 1.25), 45),
    )


def _flyer() -> tuple[Polygon, ...]:
    chest = _step(_ORIGIN, 235, 2)
    elbow = _step(_ORIGIN, 235, 4.1)
    return (
        _square(_step(chest, 280, 1), 214),
        _small(elbow, 100),
        _small(_step(elbow, 100, 1), 280),
        _medium(chest, 235),
        _large(chest, 325),
        _large(_ORIGIN, 280),
        _parallelogram(_step(_ORIGIN, 280, 2.2), 280),
    )


def _monk() -> tuple[Polygon, ...]:
    return (
        _square(_step(_ORIGIN, 315, 0.55), 225),
        _small(_ORIGIN, 315),
        _parallelogram((_HALF_ROOT, -_HALF_ROOT), 45, flipped=True),
        _medium(_ORIGIN, 90),
        _small((-1, _ROOT), 270),
        _large((_ROOT, _ROOT), 135),
        _large((_ROOT, _ROOT + 2), 180),
    )


def _rabbit() -> tuple[Polygon, ...]:
    neck = (0, -2)
    crown = _step(neck, 294, 1)
    return (
        _small(_step(crown, 198, 1), 288),
        _medium(_step(crown, 283, _ROOT), 13),
        _square(neck, 294),
        _large(_ORIGIN, 270),
        _small(_ORIGIN, 0),
        _parallelogram((0, 1), 315),
        _large((1 + _ROOT, 1 - _ROOT), 45),
    )


def _sitter() -> tuple[Polygon, ...]:
    shoulder = (2, -2 * _ROOT)
    return (
        _square(_step(shoulder, 135, 0.4), 204),
        _large((2 - _ROOT, -_ROOT), 315),
        _parallelogram(shoulder, 45, flipped=True),
        _small((2 + _HALF_ROOT, -_HALF_ROOT), 135),
        _large(_ORIGIN, 270),
        _medium((0, -0.5), 180),
        _small((-_ROOT, _HALF_ROOT - 0.5), 225),
    )


def _seal() -> tuple[Polygon, ...]:
    chest = (_ROOT, -_ROOT)
    nape = _step((0, -2 * _ROOT), 225, 0.1)
    return (
        _square(_step(nape, 315, 0.5), 163),
        _small(_step(nape, 315, _ROOT), 346),
        _medium(nape, 315),
        _large(chest, 135),
        _small(_step(chest, 83, 1), 263),
        _large(_ORIGIN, 180),
        _parallelogram((-3, 0), 315),
    )


def _bundled_figure() -> tuple[Polygon, ...]:
    return (
        _square(_step((1, -1), 45, 0.5), 225),
        _medium((1, -1), 45),
        _large(_ORIGIN, 0),
        _large((2, 2), 180),
        _parallelogram((0, 2), 0, flipped=True),
        _small((2, 2), 90),
        _small((2 + _HALF_ROOT, 3 - _HALF_ROOT), 135),
    )


def _skater() -> tuple[Polygon, ...]:
    collar = (0.1, -_ROOT)
    return (
        _square(_step(collar, 135, 0.5), 225),
        _large(collar, 45),
        _medium(_ORIGIN, 45),
        _large((_ROOT, _ROOT), 225),
        _small(_step((2 * _ROOT, 0), 315, 0.5), 45),
        _parallelogram((_ROOT + _HALF_ROOT, _HALF_ROOT), 90),
        _small((_ROOT + _HALF_ROOT, _ROOT + _HALF_ROOT + 1), 180),
    )


def _robed_figure() -> tuple[Polygon, ...]:
    waist = (_HALF_ROOT, _ROOT + _HALF_ROOT)
    return (
        _square((_ROOT, 0), 225),
        _large((_ROOT, _ROOT), 225),
        _medium((0, _ROOT), 270),
        _parallelogram((_ROOT + _HALF_ROOT, _HALF_ROOT), 90),
        _small(waist, 225),
        _small(waist, 315),
        _large((0, _ROOT + 2), 270),
    )


def _worshipper() -> tuple[Polygon, ...]:
    arms = _step((0, -_ROOT), 45, 1.25)
    neck = (arms[0] - _HALF_ROOT, arms[1] - _ROOT - _HALF_ROOT)
    return (
        _square(neck, 225),
        _small(neck, 45),
        _large(arms, 225),
        _medium(_ORIGIN, 270),
        _parallelogram(_ORIGIN, 0),
        _small((_ROOT, _ROOT), 225),
        _large((_ROOT - 2, _ROOT), 270),
    )


def _walker() -> tuple[Polygon, ...]:
    return (
        _square(_step((0, -1), 45, 0.5), 225),
        _small(_ORIGIN, 270),
        _large(_ORIGIN, 0),
        _parallelogram((0, 2 - 2 * _ROOT), 90),
        _small((-_HALF_ROOT, 2 - _HALF_ROOT), 315),
        _large((0.8, 3.2), 180),
        _medium((1.8, 2.2), 135),
    )


FIGURES: dict[str, tuple[Polygon, ...]] = {
    "A": _dancer(),
    "B": _kneeler(),
    "C": _flyer(),
    "D": _monk(),
    "E": _rabbit(),
    "F": _sitter(),
    "G": _seal(),
    "H": _bundled_figure(),
    "I": _skater(),
    "J": _robed_figure(),
    "K": _worshipper(),
    "L": _walker(),
}
