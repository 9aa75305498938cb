"""Checks the flags of `evaluate`, before anything that takes long."""

import math
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pentogame.cli.options import one_of, warn
from pentogame.errors import InputError
from pentogame.resolve.registry import RESOLVER_NAMES

if TYPE_CHECKING:
    from pentogame.evaluate.settings import Settings

_PAPERS_RESOLVER = {"2009": "bayes", "2018": "wac"}
_DECIDERS = ("max", "adaptive", "n-best", "highlight")


@dataclass(frozen=True)
class Flags:
    """The flags as they were typed. None stands for a flag that was not given."""

    resolver: str | None
    adapt: bool | None
    weight: bool | None
    hesitations: bool
    shape_only: bool | None
    prior: str | None
    decider: str
    threshold: float | None
    interleave: int | None

    def settings(self, paper: str | None) -> "Settings":
        """Check the flags and fill in the defaults. The language comes later, from the sessions."""
        from pentogame.evaluate.settings import Settings
        from pentogame.resolve.deciders import PAPER_THRESHOLD

        usual = _PAPERS_RESOLVER.get(paper or "", "default")
        given = usual if self.resolver is None else self.resolver
        resolver = one_of("--resolver", given, RESOLVER_NAMES)
        decider = one_of("--decider", self.decider, _DECIDERS)
        if resolver != "bayes" and (self.shape_only or self.prior is not None):
            flag = "--shape-only" if self.shape_only else "--prior"
            raise InputError(f"{flag} is for --resolver bayes, not {resolver}")
        if self.threshold is not None and not 0 <= self.threshold < 1:
            raise InputError(f"--threshold: {self.threshold:g} is not a probability below 1")
        self._warn_of_flags_without_effect(resolver, decider, paper)
        as_in_2009 = (paper, resolver) == ("2009", "bayes")
        return Settings(
            resolver,
            language="",
            adapt=self.adapt is not False and resolver != "bayes",
            weight=self.weight is not False and resolver == "wac",
            hesitations=self.hesitations,
            shape_only=as_in_2009 if self.shape_only is None else self.shape_only,
            prior={} if self.prior is None else _parse_prior(self.prior),
            decider=decider,
            threshold=PAPER_THRESHOLD if self.threshold is None else self.threshold,
            interleave=self.interleave,
        )

    def _warn_of_flags_without_effect(self, resolver: str, decider: str, paper: str | None) -> None:
        if self.adapt is not None and resolver == "bayes":
            warn(f"--{'' if self.adapt else 'no-'}adapt changes nothing: bayes never adapts")
        if self.weight is not None and resolver != "wac":
            warn(
                f"--{'' if self.weight else 'no-'}weight changes nothing for {resolver}: "
                "only wac weighs words by referring ability"
            )
        if self.threshold is not None and decider in ("max", "highlight") and paper != "2009":
            warn(f"--threshold changes nothing for the decider {decider}")
        varied = resolver != "wac" or False in (self.adapt, self.weight, self.hesitations)
        if paper == "2018" and varied:
            warn("the tables of --paper 2018 are about wac, under the paper's own conditions")


def _parse_prior(text: str) -> dict[str, float]:
    weights = {}
    tight = re.sub(r"\s*=\s*", "=", text)
    for entry in re.findall(r"[^,;\s]+", tight):
        shape, _, number = entry.partition("=")
        try:
            weight = float(number)
        except ValueError:
            weight = math.nan
        if not 0 <= weight < math.inf:
            raise InputError(
                f"--prior: {entry!r} is not a shape with a weight from 0 up. Write X=2,I=0.5"
            )
        if shape in weights:
            raise InputError(f"--prior: it names {shape!r} twice")
        weights[shape] = weight
    return weights


def check_test_is_unambiguous(arguments: Sequence[str], sessions: Sequence[Path]) -> None:
    """Refuse `--test main/*`, which would test on one folder and train on the others."""
    if "--test" not in arguments:
        return
    place = arguments.index("--test")
    before = set(map(Path, arguments[:place]))
    after = set(map(Path, arguments[place + 2 :]))
    late = [path for path in sessions if path in after and path not in before]
    if late and sessions[0] in before:
        raise InputError(
            f"--test takes one folder, so it is unclear whether {late[0]} is for training or "
            "testing. Name training folders before --test, and repeat --test for each test folder."
        )


def check_outputs(csv: Path | None, report: Path | None) -> None:
    if csv and report and os.path.realpath(csv) == os.path.realpath(report):
        raise InputError(f"--csv and --report both name {csv}")
    if csv:
        _check_output("--csv", csv, (".csv",))
    if report:
        _check_output("--report", report, (".html", ".htm"))


def _check_output(flag: str, path: Path, suffixes: tuple[str, ...]) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{flag}: {path} is a folder, not a file")
        # A slip of the hand must not replace a recording.
        if path.exists() and path.suffix.lower() not in suffixes:
            raise InputError(f"{flag}: {path} exists and is no {suffixes[0]} file, so it is kept")
        if path.exists():
            path.open("ab").close()
        nearest = next(folder for folder in path.absolute().parents if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"{flag}: cannot write {path}: {error.strerror}") from error
