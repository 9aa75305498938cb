"""Praat's backslash trigraphs, by which a TextGrid may spell "ü" as `\\u"`."""

import json
import re
from functools import cache

from pentogame.locations import ASSETS

_TRIGRAPH = re.compile(r"\\(..)", re.DOTALL)


def from_trigraphs(text: str) -> str:
    """As Praat's "Convert to Unicode", which leaves a trigraph that it does not know."""
    return _TRIGRAPH.sub(lambda found: _characters().get(found[1], found[0]), text)


def escape_backslashes(text: str) -> str:
    """So that Praat shows a user's backslash, and takes it for the start of no trigraph."""
    return text.replace("\\", "\\bs")


@cache
def _characters() -> dict[str, str]:
    """What Praat 6.1.38 makes of each pair of characters after a backslash."""
    return dict(json.loads((ASSETS / "praat-trigraphs.json").read_bytes()))
