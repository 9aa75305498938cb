"""Small study files."""

import json
from pathlib import Path

SMALL = {
    "format": 1,
    "name": "pilot",
    "seed": 1,
    "trials": {"practice": 1, "main": 4},
    "conditions": [{"name": "wizard"}],
    "prompts": [
        {"key": "F1", "text": "Which one?"},
        {"key": "F2", "text": "This one?", "when": "ask"},
        {"key": "F3", "text": "Okay", "when": "found"},
    ],
    "questionnaire": [
        {"id": "understood", "text": "Were you understood?", "choices": ["Yes", "No"]},
        {"id": "remarks", "text": "Any remarks?"},
    ],
}


def write_study(folder, **overrides):
    """Writes `folder/study.toml`. An override replaces a top-level key, and None removes it."""
    path = Path(folder) / "study.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(_pairs(SMALL | overrides)) + "\n", encoding="utf-8")
    return path


def _pairs(table):
    return [f"{json.dumps(k)} = {_toml(v)}" for k, v in table.items() if v is not None]


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(_pairs(value)) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)
