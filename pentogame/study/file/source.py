"""A study file as typed: its TOML, the slips that people make in it, and the line of each key."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pentogame.errors import InputError
from pentogame.study.values import BACKSLASH_ADVICE

MAX_STUDY_BYTES = 500_000
# tomllib needs quadratic memory for a dotted key, and no prose has this many full stops in a line.
_MAX_DOTS = 500

Key = tuple[str | int, ...]

# Each slip has a pattern for the line that TOML refused, and the advice to give.
_SLIPS = (
    (r"^[^\"']*[“”„‘’‚«»]|^[^\"]*\"[^\"]*[“”]\s*\]?\s*$", "It has curly quotes, as word "
     'processors make them. Put straight ones (") around the value.'),
    (r"\"[^\"]*\\", BACKSLASH_ADVICE),
    (r"^[^\"']*\u00a0", "It has a no-break space. Type the spaces again."),
    (r"=\s*(?i:true|false|yes|no|on|off)\s*(#|$)", "Write true or false, in lower case."),
    (r"=\s*\d+,\d+\s*(#|$)", "Write decimals with a point, such as 1.5."),
    (r"=\s*[\d.]+\s*[a-z]+\s*(#|$)", "Write the number alone; times are in seconds."),
    (r"=\s*\[?\s*[^\W\d]", "Put text in double quotes."),
    (r"^\s*```", "Remove the lines with ```."),
    (r"^\s*[\w-]+\s*:", "Write key = value."),
    (r"^[^\"]*=\s*\"[^\"]*$", 'Close the quotes, or put a text of several lines in """.'),
)  # fmt: skip
_TOKENS = re.compile(
    r"""^[ \t]*(?P<brackets>\[\[?)[ \t]*(?P<table>[\w.-]+)[ \t]*\]
      | ^[ \t]*["']?(?P<key>[\w-]+)["']?[ \t]*=
      | "{3}(?:\\.|[^\\])*?"{3,5} | '{3}.*?'{3,5} | "(?:\\.|[^"\\\n])*" | '[^'\n]*' | \#[^\n]*""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


class Fault(Exception):
    """What is wrong with one key."""

    def __init__(self, key: Key, cause: object) -> None:
        super().__init__(key, cause)
        self.key = key
        self.cause = str(cause)


@dataclass(frozen=True)
class StudySource:
    path: Path
    content: bytes
    text: str
    table: dict[str, Any]

    def describe(self, fault: Fault) -> str:
        """Format a fault as `study.toml, line 9: conditions[2].delay: cause`, counting from 1."""
        key = fault.key
        offsets = _key_offsets(self.text)
        line = ""
        # A missing key has no line of its own, so the nearest heading above it is named.
        for length in range(len(key), 0, -1):
            if key[:length] in offsets:
                number = self.text.count("\n", 0, offsets[key[:length]]) + 1
                line = f", line {number}"
                break
        name = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part:.60}" for part in key)
        return f"{self.path}{line}: {name.removeprefix('.')}: {fault.cause}"


def read_source(path: Path) -> StudySource:
    try:
        if path.is_dir():
            raise InputError(f"{path}: it is a folder. Name the study file, such as study.toml.")
        with path.open("rb") as file:
            content = file.read(MAX_STUDY_BYTES + 1)
        if len(content) > MAX_STUDY_BYTES:
            raise InputError(f"{path}: a study file has at most {MAX_STUDY_BYTES:,} bytes")
        text = re.sub("\r\n?", "\n", content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: it is not UTF-8. Save it as UTF-8.") from error
    return StudySource(path, content, text, _parse(path, text))


def _parse(path: Path, text: str) -> dict[str, Any]:
    lines = text.split("\n")
    too_deep = InputError(f"{path}: it is nested far more deeply than a study file can be")
    if any(line.count(".") > _MAX_DOTS for line in lines):
        raise too_deep
    if text.startswith("{\\rtf"):
        raise InputError(f"{path}: it is rich text (RTF). Save it as plain text.")
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise too_deep from error
    except ValueError as error:
        place = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error), re.DOTALL)
        if not place:
            raise InputError(
                f"{path}: not valid TOML: {error}. Is a quote or a bracket left open?"
            ) from error
        cause = place[1]
        line = lines[int(place[2]) - 1][:200]
        advice = next((advice for slip, advice in _SLIPS if re.search(slip, line)), "")
        if cause.startswith(("Cannot overwrite", "Cannot declare")):
            advice = (
                "It is given twice. Each condition, prompt or question has its own [[heading]]."
            )
        message = f"{path}, line {place[2]}: not valid TOML ({cause}). {advice}".rstrip()
        raise InputError(f"{message}\n    {line.strip()}") from error


def _key_offsets(text: str) -> dict[Key, int]:
    """Return the offset of each heading and key in the text, since tomllib keeps no positions."""
    offsets: dict[Key, int] = {}
    entries: Counter[Key] = Counter()
    table: Key = ()
    for token in _TOKENS.finditer(text):
        if name := token["table"]:
            outer, _, inner = name.rpartition(".")
            # A heading such as [[blocks.questions]] belongs to the latest of the [[blocks]].
            heading: Key = (outer, entries[outer,] - 1, inner) if outer else (name,)
            table = (*heading, entries[heading]) if token["brackets"] == "[[" else heading
            entries[heading] += 1
            offsets.setdefault(heading, token.start())
            offsets[table] = token.start()
        elif token["key"]:
            offsets.setdefault((*table, token["key"]), token.start())
    return offsets
