"""Reads the sessions that a command is given, with a progress bar and warnings."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from pentogame.cli.options import warn
from pentogame.cli.terminal import counted, progress
from pentogame.errors import InputError
from pentogame.locations import COMMAND
from pentogame.records.corrections.layers import layers_of, with_layer, word_errors
from pentogame.records.corrections.word_errors import WordErrors
from pentogame.records.examples import Examples, gather_examples
from pentogame.records.folders import find_sessions
from pentogame.records.log import Log, read_log


def logs_in(paths: Sequence[Path], corrected: bool) -> Iterator[Log]:
    """Each session's log, with its newest corrections if `corrected`.

    If any session has corrections, a line on stderr says which words are used.
    """
    folders = find_sessions(paths)
    where = ", ".join(map(str, paths))
    errors = WordErrors()
    with_corrections = 0
    for folder in progress(folders, "Reading sessions"):
        log = read_log(folder)
        layers = layers_of(folder)
        if layers:
            with_corrections += 1
        if layers and corrected:
            errors += word_errors(log, layers[-1])
            log = with_layer(log, layers[-1])
        yield log
    share = f"{with_corrections:,} of {counted(len(folders), 'session')}"
    if with_corrections and corrected:
        rate = f"raw {errors}" if errors != WordErrors() else "no round is checked by a person"
        print(f"{where}: using corrected words in {share}; {rate}", file=sys.stderr)
    elif with_corrections:
        hint = f"--words corrected takes the corrections in {share}"
        print(f"{where}: using raw words; {hint}", file=sys.stderr)
    elif corrected:
        warn(f"{where}: using raw words, as no session here has corrected ones")


def examples_in(paths: Sequence[Path], corrected: bool = False) -> Examples:
    """The rounds with words, which must all be in one language."""
    found = gather_examples(logs_in(paths, corrected))
    where = ", ".join(map(str, paths))
    if found.left_out:
        causes = ", ".join(f"{count:,} {cause}" for cause, count in found.left_out.items())
        print(f"{where}: trials left out: {causes}", file=sys.stderr)
    if not found.examples and found.unrecognised:
        raise InputError(
            f"{where}: the trials hold sound but no words, because the study ran without a speech "
            "model. A study file's `speech_model` names one for its language. Or run "
            f"`{COMMAND} transcribe`, and then add --words corrected."
        )
    if not found.examples:
        empty = f" ({found.empty_rounds:,} are empty)" if found.empty_rounds else ""
        raise InputError(f"{where}: there is no finished round with words{empty}")
    if len(found.languages) > 1:
        languages = " and ".join(found.languages)
        raise InputError(f"{where}: the sessions are in {languages}; a model has one language")
    if found.empty_rounds:
        warn(f"{where}: {found.empty_rounds:,} empty rounds, with no words, are left out")
    if found.unrecognised:
        warn(f"{found.unrecognised:,} of them were recorded without a speech model")
    return found
