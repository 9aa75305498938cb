"""Pydantic's findings about a study file, in a researcher's words."""

from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from pentogame.study.design import (
    BlockSettings,
    Condition,
    Prompt,
    Question,
    Study,
    Texts,
    TrialSettings,
)
from pentogame.study.file.source import Fault, Key
from pentogame.study.values import nearest

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

_SECTIONS: dict[str, type[BaseModel]] = {
    "": Study,
    "[trials]": TrialSettings,
    "[texts]": Texts,
    "[[conditions]]": Condition,
    "[[blocks]]": BlockSettings,
    "[[prompts]]": Prompt,
    "[[questionnaire]]": Question,
    "[[blocks.questions]]": Question,
}
_CAUSES = {
    "missing": "it is missing",
    "int": "it must be a whole number",
    "float": "it must be a number",
    "finite_number": "it must be a number",
    "bool": "it must be true or false",
    "string_type": "it must be text in quotes",
    "string_too_short": "it is empty",
    "string_too_long": "it has more than {max_length:,} characters",
    "too_short": "it needs at least one entry",
    "too_long": "it has more than {max_length} entries",
    "greater_than": "it must be above {gt:g}; for none, leave the key out",
    "greater_than_equal": "it must be at least {ge:g}",
    "less_than_equal": "it must be at most {le:g}",
    "value_error": "{error}",
    "tuple_type": 'it must be a list, such as ["a", "b"]',
}


def first_fault(error: ValidationError) -> Fault:
    """Return the fault to report. Unknown keys come first, as they often explain missing ones."""
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    return Fault(problem["loc"], _cause(problem))


def unknown_key(name: str, known: tuple[str, ...]) -> str:
    close = nearest(name, known)
    advice = f"Did you mean {close}?" if close else f"The keys here are {', '.join(known)}."
    return f"there is no such key. {advice}"


def _cause(problem: "ErrorDetails") -> str:
    kind = problem["type"]
    key = problem["loc"]
    if kind == "extra_forbidden":
        return _misplaced(key)
    is_top_level = kind in ("tuple_type", "missing") and len(key) == 1
    may_be_section = is_top_level or kind in ("model_type", "dict_type")
    heading = _heading(key[0]) if may_be_section else ""
    if key[2:3] == ("questions",) and key[0] == "blocks" and kind in ("tuple_type", "model_type"):
        heading = "[[blocks.questions]]"
    if heading:
        lead = "it is missing. Write it" if kind == "missing" else "write it"
        return f"{lead} as a heading {heading}, with its keys below"
    cause = _CAUSES.get(kind) or _CAUSES.get(kind.partition("_")[0])
    return cause.format(**problem.get("ctx", {})) if cause else problem["msg"]


def _heading(name: str | int) -> str:
    return next(
        (heading for heading in (*_SECTIONS, "[labels]") if heading.strip("[]") == name), ""
    )


def _misplaced(key: Key) -> str:
    name = str(key[-1])
    current_heading = _heading(key[0]) if len(key) > 1 else ""
    if len(key) > 3:
        current_heading = "[[blocks.questions]]"
    keys_here = tuple(_SECTIONS[current_heading].model_fields)
    right_headings = [
        heading for heading, section in _SECTIONS.items() if name in section.model_fields
    ]
    if not right_headings or nearest(name, keys_here):
        return unknown_key(name, keys_here)
    if right_headings[0]:
        return f"this key belongs below the heading {right_headings[0]}"
    return "this key belongs at the top of the file, above the first [heading]"
