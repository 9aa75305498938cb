"""A TextGrid or ELAN file that comes back from a researcher."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.corrections.layers import LayerSource
from pentogame.records.export.elan import read_eaf
from pentogame.records.export.sheets import EXPORT_FORMAT, SESSION, Stamp
from pentogame.records.textgrids import Interval, Tier, labelled, read_textgrid
from pentogame.storage import check_format, read_bytes

CORRECTED_FILE_PATTERNS = ("*.TextGrid", "*.eaf")


@dataclass(frozen=True)
class CorrectedFile:
    path: Path
    tiers: list[Tier]

    @classmethod
    def read(cls, path: Path) -> "CorrectedFile":
        return cls(path, read_eaf(path) if path.suffix.lower() == ".eaf" else read_textgrid(path))

    @property
    def source(self) -> LayerSource:
        name = self.path.name.encode(errors="replace").decode()
        return LayerSource(name=name, sha256=hashlib.sha256(read_bytes(self.path)).hexdigest())

    @property
    def stamp(self) -> Stamp | None:
        """The export's stamp, if any. Every tier is searched, since its tier may be renamed."""
        texts = (interval.text for tier in self.tiers for interval in tier.intervals)
        stamps = set(filter(None, map(Stamp.within, texts)))
        if len(stamps) > 1:
            raise InputError(f"{self.path}, tier {SESSION}: it names several sessions or parts")
        for stamp in stamps:
            check_format(stamp.format, EXPORT_FORMAT, self.path)
        return next(iter(stamps), None)

    @property
    def end(self) -> float | None:
        """The end time of a TextGrid, or None for an ELAN file, which states none."""
        if self.path.suffix.lower() == ".eaf":
            return None
        return max(
            (interval.end for tier in self.tiers for interval in tier.intervals), default=None
        )

    def tier(self, name: str) -> list[Interval] | None:
        wanted = name.strip().casefold()
        found = [tier for tier in self.tiers if tier.name.strip().casefold() == wanted]
        if len(found) > 1:
            raise InputError(
                f"{self.path}: {len(found)} tiers are named {name!r}. Rename the rest."
            )
        if found and found[0].points:
            raise InputError(f"{self.path}, tier {name}: it needs intervals with their own times")
        return labelled(found[0], self.path) if found else None

    def needed_tier(self, name: str) -> list[Interval]:
        intervals = self.tier(name)
        if intervals is None:
            names = ", ".join(repr(tier.name[:40]) for tier in self.tiers[:30])
            raise InputError(
                f"{self.path}: it has no tier {name!r}, only {names}. Name the words' with --tier."
            )
        return intervals
