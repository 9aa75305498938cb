"""Runs `evaluate`: reads the sessions, measures the resolver and writes the outputs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rich import progress as bars
from rich.console import Console

from pentogame.cli.options import warn
from pentogame.cli.sessions import examples_in
from pentogame.errors import InputError
from pentogame.evaluate.findings import Finding
from pentogame.evaluate.output.console import print_summary
from pentogame.evaluate.output.stored import as_csv, as_json
from pentogame.evaluate.parallel import Progress
from pentogame.evaluate.runs import folds_of, shared_speakers
from pentogame.evaluate.settings import Settings
from pentogame.evaluate.summary import EvaluationSummary
from pentogame.records.corrections.layers import layers_of, with_newest_layer
from pentogame.records.examples import Examples, have_word_times
from pentogame.records.folders import find_sessions
from pentogame.records.ledger import note_product
from pentogame.records.log import read_log
from pentogame.resolve.splits import interleaved
from pentogame.storage import replace_file


def run(
    sessions: Sequence[Path],
    test: Sequence[Path],
    settings: Settings,
    paper: str | None,
    jobs: int | None,
    outputs: Sequence[Path | None],
    corrected: bool,
) -> EvaluationSummary:
    training = _read(sessions, settings.interleave, corrected)
    settings = replace(settings, language=training.languages[0])
    if corrected and any(map(layers_of, find_sessions([*sessions, *test]))):
        settings = replace(settings, words="corrected")
    tested = _read(test, settings.interleave, corrected) if test else training
    if tested.languages != training.languages:
        raise InputError(
            f"{_listed(test)}: the test sessions are in the language {tested.languages[0]!r}, "
            f"but a model trained on {_listed(sessions)} is for {settings.language!r}"
        )
    held_out = tested.examples if test else None
    try:
        folds = folds_of(training.examples, held_out)
    except InputError as error:
        raise InputError(f"{_listed(test or sessions)}: {error}") from error
    if complaint := shared_speakers(folds[0]):
        warn(complaint)
    findings: Sequence[Finding] = []
    with _progress_bar() as progress:
        results = settings.run(folds, jobs=jobs, progress=progress)
        if paper == "2009":
            from pentogame.evaluate.paper2009 import analysis as paper2009

            logs = map(read_log, find_sessions(test or sessions))
            timed = have_word_times(map(with_newest_layer, logs) if corrected else logs)
            findings = paper2009.analyse(
                folds, settings, results, word_times=timed, jobs=jobs, progress=progress
            )
        elif paper == "2018":
            from pentogame.evaluate.paper2018 import analysis as paper2018

            findings = paper2018.analyse(
                training.examples, settings.language, held_out, jobs=jobs, progress=progress
            )
    speakers = [example.speaker for example in training.examples + tested.examples]
    for path in outputs:
        note_product("evaluation", path, speakers)
    credits = sorted({*training.credits, *tested.credits})
    return EvaluationSummary(
        settings, results, len(folds), tested.empty_rounds, credits, paper, findings
    )


def show(
    summary: EvaluationSummary, wants_json: bool, csv: Path | None, report: Path | None
) -> None:
    """Print the summary, then write the files, so that a full disk loses no result."""
    try:
        if wants_json:
            print(as_json(summary))
        else:
            print_summary(summary)
    finally:  # a pipe that was closed early is no reason to lose the files
        if csv:
            _write(csv, as_csv(summary))
        if report:
            from pentogame.evaluate.output.report import as_html

            _write(report, as_html(summary))


def _listed(paths: Sequence[Path]) -> str:
    return ", ".join(map(str, paths))


def _read(paths: Sequence[Path], seed: int | None, corrected: bool) -> Examples:
    found = examples_in(paths, corrected)
    return found if seed is None else replace(found, examples=interleaved(found.examples, seed))


def _write(path: Path, content: bytes) -> None:
    try:
        replace_file(path, content)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from error


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    console = Console(stderr=True)
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("")

        def advance(activity: str, done: int, total: int) -> None:
            if not done:
                bar.reset(task)
            bar.update(task, description=activity, completed=done, total=total)

        yield advance
