"""The kinds of value that a study file holds, each read as people type it."""

import re
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, ValidationInfo

from pentogame.errors import InputError

MAX_DELAY = 60
BACKSLASH_ADVICE = (
    'Between double quotes a backslash is an escape. Write a Windows path as "C:/lab/figures", '
    "or between single quotes."
)


def nearest(word: str, known: tuple[str, ...]) -> str | None:
    folded = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), folded, n=1, cutoff=0.7)
    return folded[close[0]] if close else None


def choice(*choices: str) -> BeforeValidator:
    """Return a validator that accepts one of the choices, in any letter case."""

    def chosen(value: object) -> str:
        word = str(value).strip()
        for known in choices:
            if known.casefold() == word.casefold():
                return known
        close = nearest(word, choices)
        guess = f"did you mean {close!r}? Choose" if close else "choose"
        raise ValueError(f"there is no {word[:40]!r}; {guess} from {', '.join(choices)}")

    return BeforeValidator(chosen)


def _refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"it must be a number, not {str(value).lower()}")
    return value


def _function_key(value: object) -> str:
    key = str(value).strip().upper()
    if not re.fullmatch("F([1-9]|1[0-2])", key):
        raise ValueError(
            f"it must be one of F1 to F12, not {key[:40]!r}, as the console needs the other keys"
        )
    return key


def _language(value: str) -> str:
    from pentogame.speech.vosk_models import language_code

    try:
        return language_code(value)
    except InputError as error:
        raise ValueError(str(error)) from error


def _delay(value: object) -> float | tuple[float, float]:
    ends: list[Any] = list(value) if isinstance(value, list | tuple) else [value, value]
    with suppress(ValueError):
        ends = [float(end) if isinstance(end, str) else end for end in ends]
    if len(ends) != 2 or any(type(end) not in (int, float) for end in ends):
        raise ValueError("it must be seconds, such as 1.5, or a range, such as [0.5, 2.0]")
    if not all(0 <= end <= MAX_DELAY for end in ends):
        raise ValueError(f"it must be from 0 to {MAX_DELAY}; it is in seconds")
    if ends[0] > ends[1]:
        raise ValueError(f"the shorter delay comes first: [{ends[1]}, {ends[0]}]")
    return float(ends[0]) if ends[0] == ends[1] else (float(ends[0]), float(ends[1]))


def _path(value: object, info: ValidationInfo) -> Path:
    """Read a path from the study file's folder, with either slash, so that studies are portable."""
    if not isinstance(value, str | Path) or not str(value).strip():
        raise ValueError("it must be a path in quotes")
    return path_from(info.context["folder"] if info.context else Path(), str(value).strip())


def path_from(folder: Path, typed: str) -> Path:
    if re.search(r"[\x00-\x1f]", typed):
        raise ValueError(f"the path holds a control character. {BACKSLASH_ADVICE}")
    path = Path(typed.replace("\\", "/"))
    if PureWindowsPath(typed).drive.endswith(":") and not path.is_absolute():
        raise ValueError(f"{typed} is a Windows path. Give it from the study file's folder instead")
    if path.parts[:1] == ("~",):
        path = path.expanduser()
    return folder / path


WholeNumber = Annotated[int, BeforeValidator(_refuse_boolean)]
Seconds = Annotated[float, Field(gt=0, le=3600), BeforeValidator(_refuse_boolean)]
Wait = Annotated[float, Field(ge=0), BeforeValidator(_refuse_boolean)]
Delay = Annotated[float | tuple[float, float], BeforeValidator(_delay)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]
FunctionKey = Annotated[str, BeforeValidator(_function_key)]
LanguageCode = Annotated[str, AfterValidator(_language)]
StudyPath = Annotated[Path, BeforeValidator(_path)]
