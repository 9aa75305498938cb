"""`pentogame plot`: words, time and accuracy by repetition."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pentogame.cli import options
from pentogame.cli.export import report_selection
from pentogame.cli.terminal import counted, progress
from pentogame.errors import InputError

if TYPE_CHECKING:
    from pentogame.evaluate.repetition import Observation
    from pentogame.records.log import Log

PAGE = "plots.html"
MAX_CONDITIONS = 36


def plot(
    sessions: options.Sessions,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    words: options.Words = "raw",
) -> None:
    """Draw words, time and accuracy by repetition, for each condition and with intervals."""
    from pentogame.cells import csv_bytes
    from pentogame.evaluate import repetition
    from pentogame.evaluate.findings import Finding
    from pentogame.evaluate.output.console import print_findings
    from pentogame.evaluate.output.report import drawn, findings_as_html
    from pentogame.records.export.folder import draft_of
    from pentogame.records.export.selection import Selection
    from pentogame.records.folders import find_sessions, natural_order
    from pentogame.records.ledger import note_product

    selection = Selection(options.wants_corrected(words))
    folders = find_sessions(sessions)
    with draft_of(out) as draft:
        logs = (session.log for session in selection.sessions(progress(folders, "Measuring")))
        observations = _labelled([pair for log in logs for pair in _observations(log)])
        conditions = sorted({each.condition for each in observations}, key=natural_order)
        if not observations:
            raise InputError("nothing to plot: no finished main trial here may be used")
        if len(conditions) > MAX_CONDITIONS:
            raise InputError(
                f"these sessions have {len(conditions)} conditions, and a plot holds "
                f"{MAX_CONDITIONS}. Plot one study at a time."
            )
        found = repetition.curves_of(observations, conditions)
        units = counted(len({each.unit for each in observations}), "unit")
        title = f"Repeated reference: {counted(len(observations), 'round')}, {units}"
        plots = {name: repetition.plot_of(name, curves) for name, curves in found.items()}
        tables = [repetition.table_of(name, curves) for name, curves in found.items()]
        changes = repetition.changes_of(found)
        findings: list[Finding] = [*plots.values(), changes, *tables]
        page = findings_as_html(title, repetition.METHOD, findings, sorted(selection.credits))
        (draft / PAGE).write_bytes(page)
        (draft / "means.csv").write_bytes(csv_bytes(repetition.csv_rows(found)))
        for name, each in plots.items():
            (draft / f"{name}.svg").write_bytes(drawn(each, "svg"))
            (draft / f"{name}.png").write_bytes(drawn(each, "png"))
    note_product("export", out, selection.speakers)
    print_findings(title, repetition.METHOD, [changes])
    print()
    report_selection(selection)
    for name in ("words", "time", "accuracy"):
        if name not in found:
            print(f"There is no plot of {name}, which these sessions do not hold.")
    print(f"Open {out / PAGE}. Beside it are the plots as SVG and PNG, and means.csv.")


def _labelled(sourced: list[tuple[str, "Observation"]]) -> list["Observation"]:
    """Two studies can share a condition's name, so with several, each label names its own."""
    several = len({source for source, _ in sourced}) > 1
    return [
        replace(
            each, condition=": ".join(filter(None, (source * several, each.condition))) or source
        )
        for source, each in sourced
    ]


def _observations(log: "Log") -> Iterator[tuple[str, "Observation"]]:
    """Yield each round that counts, with the name of its study or corpus."""
    from pentogame.evaluate.repetition import Observation
    from pentogame.records.chat import chat_trials
    from pentogame.records.examples import speaker_of
    from pentogame.records.export.measures import measures_of
    from pentogame.records.export.speech import words_in

    header = log.header
    source = header.study.name if header.study else header.corpus or "games"
    unit = speaker_of(log)
    for trial in chat_trials(log)[:1]:  # a game's describers have a session each
        source = trial.condition.data_set
        unit = f"{source} {trial.game}"
    for measures in measures_of(log):
        played = measures.played
        is_flagged = log.state.study.reasons(played.number)
        if is_flagged or not (measures.is_main_trial and measures.repetition):
            continue
        values = {"time": measures.trial_time, "accuracy": measures.accuracy}
        condition = measures.condition or ""
        if not played.seats.player_describes:
            condition = f"{condition} (listening)" if condition else "listening"
        elif measures.words:  # a round without any is far more often unheard than wordless
            values["words"] = len(measures.words)
            values["speech_onset"] = measures.speech_onset
            if measures.first and measures.speech_onset is not None:
                values["first_words"] = len(words_in(measures.first.steps))
        yield source, Observation(unit, condition, measures.repetition, values)
