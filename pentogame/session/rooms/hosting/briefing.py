"""Fits a role's events for a computer with no copy of the study.

`protocol.visible_to` has decided what the role may know. This adds the wording and the pictures,
and takes out the names of the lab's files.
"""

import json
import re
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

from pentogame.game import events as ev
from pentogame.scene.figures import FAMILY_PREFIX
from pentogame.session.commands import Command
from pentogame.session.protocol import SPEAKER_OF
from pentogame.session.rooms.brief import Brief, participants_brief, wizards_brief
from pentogame.session.rooms.messages import Picture, SeatName
from pentogame.study.design import Study
from pentogame.study.schedule import PlannedTrial

_PIECE_KEYS = {"id", "piece", "pieces", "borderline", "target", "landmark", "decoy"}
_SVG_CAPTION = re.compile(rb"<(title|desc)\b[^>]*(?<!/)>.*?</\1>", re.DOTALL)


class Briefing:
    """For one seat in one run of a session."""

    def __init__(self, seat: SeatName, study: Study, plan: Sequence[PlannedTrial]) -> None:
        self._seat = seat
        self._study = study
        self._swaps_roles = any(planned.swaps_roles for planned in plan)
        self._figures = study.read_figures() if study.figures else None
        self._family = FAMILY_PREFIX + secrets.token_hex(5)
        shown = {
            piece.shape
            for planned in plan
            if self._figures and planned.scene.family == self._figures.family
            for piece in planned.scene.pieces
        }
        self._masks = {name: secrets.token_hex(8) for name in shown}
        self._names = {mask: name for name, mask in self._masks.items()}

    def pictures(self) -> Iterator[tuple[Picture, bytes]]:
        """Those of this session's boards, in advance so that no trial waits for one."""
        for mask, name in sorted(self._names.items()):
            assert self._figures
            drawing = self._figures.drawings[name]
            plain = _SVG_CAPTION.sub(b"", drawing) if drawing.startswith(b"<") else drawing
            yield Picture(family=self._family, name=mask), plain

    def prepare(self, lines: Sequence[str], is_first: bool) -> tuple[tuple[str, ...], Brief | None]:
        """The lines as the guest is sent them, and a brief if they call for a new one."""
        events = [json.loads(line) for line in lines]
        stages = [ev.StageEntered(**event) for event in events if event["type"] == "stage"]
        brief = None
        if self._seat not in SPEAKER_OF:
            brief = wizards_brief(self._study) if is_first else None
        elif is_first or stages:
            entered = stages[-1] if stages else None
            brief = participants_brief(self._study, self._swaps_roles, entered)
        return tuple(json.dumps(self._masked(event)) for event in events), brief

    def unmasked(self, command: Command) -> Command:
        name = self._names.get(getattr(command, "piece", None) or "")
        return command.model_copy(update={"piece": name}) if name else command

    def _masked(self, value: Any, key: str = "") -> Any:
        """A trial list's pieces have their files' names as IDs too."""
        if isinstance(value, list):
            return [self._masked(item, key) for item in value]
        if isinstance(value, dict):
            if self._figures and value.get("family") == self._figures.family:
                pieces = [each | {"shape": self._masks[each["shape"]]} for each in value["pieces"]]
                value = value | {"family": self._family, "pieces": pieces}
            return {name: self._masked(item, name) for name, item in value.items()}
        if key == "sound":
            return "sound"
        return self._masks.get(value, value) if key in _PIECE_KEYS else value
