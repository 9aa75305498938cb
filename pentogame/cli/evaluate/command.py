"""`pentogame evaluate`: measure a resolver on speakers that it was not trained on."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pentogame.cli import options
from pentogame.cli.evaluate.flags import Flags, check_outputs, check_test_is_unambiguous


def evaluate(
    sessions: options.Sessions,
    test: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="SESSIONS", help="Test here, with no folds. Repeat it for more folders."
        ),
    ] = None,
    resolver: Annotated[
        str | None,
        typer.Option(metavar="R", help="default, bayes or wac; with --paper, that paper's."),
    ] = None,
    adapt: Annotated[
        bool | None,
        typer.Option("--adapt/--no-adapt", help="Learn each speaker's words (on; not bayes)."),
    ] = None,
    weight: Annotated[
        bool | None,
        typer.Option("--weight/--no-weight", help="Weigh words by referring ability (on; wac)."),
    ] = None,
    hesitations: Annotated[
        bool, typer.Option(help="Observe silences and fillers (on).", show_default=False)
    ] = True,
    shape_only: Annotated[
        bool | None,
        typer.Option(
            "--shape-only/--no-shape-only",
            help="Rank shapes, not pieces (bayes; on with --paper 2009).",
        ),
    ] = None,
    prior: Annotated[
        str | None, typer.Option(metavar="X=2,I=0.5", help="Weights by shape, else 1 (bayes).")
    ] = None,
    decider: Annotated[
        str, typer.Option(metavar="D", help="max, adaptive, n-best, or the game's highlight.")
    ] = "max",
    threshold: Annotated[
        float | None,
        typer.Option(metavar="P", help="Of the deciders adaptive and n-best; by default 0.1."),
    ] = None,
    paper: Annotated[
        str | None, typer.Option(metavar="2009|2018", help="Add that paper's analyses.")
    ] = None,
    interleave: Annotated[
        int | None,
        typer.Option(metavar="SEED", help="Shuffle rounds, keeping each piece's own order."),
    ] = None,
    words: options.Words = "raw",
    as_json: options.AsJson = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write a row for each round.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page with tables and plots.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Folds at a time; by default one per core, to 4."),
    ] = None,
) -> None:
    """Measure a resolver, by folds of speakers or on a test set."""
    from pentogame.cli.evaluate.running import run, show

    flags = Flags(
        resolver, adapt, weight, hesitations, shape_only, prior, decider, threshold, interleave
    )
    paper = paper and options.one_of("--paper", paper, ("2009", "2018"))
    settings = flags.settings(paper)
    check_test_is_unambiguous(sys.argv[2:], sessions)
    check_outputs(csv, report)
    corrected = options.wants_corrected(words)
    summary = run(sessions, test or [], settings, paper, jobs, (csv, report), corrected)
    show(summary, as_json, csv, report)
