"""A study's progress and a session's quality as text, for the terminal and the console alike."""

from collections.abc import Sequence
from statistics import median

from pentogame.study.participants.progress import Progress
from pentogame.study.participants.quality import Quality

Rows = list[tuple[str, ...]]
"""The first row holds the headings."""


def progress_line(progress: Progress) -> str:
    counts = [f"{count} {status}" for status, count in progress.statuses.items() if count]
    return ", ".join(counts) or "no participants yet"


def condition_rows(progress: Progress) -> Rows:
    figures = ["trials", "found", "flagged", "usable"]
    if any(condition.computer for condition in progress.conditions):
        figures.insert(1, "computer")
    rows: Rows = [("Condition", "Completed", *map(str.capitalize, figures))]
    for condition in progress.conditions:
        counts = [str(getattr(condition, name)) for name in figures]
        rows.append((condition.condition, str(condition.participants), *counts))
    return rows


def list_rows(progress: Progress) -> Rows:
    rows: Rows = [("List", "Completed", "Unfinished", "Left study", "To replace")]
    for row in progress.lists:
        numbers = (row.list, row.completed, row.unfinished, row.left)
        rows.append((*map(str, numbers), ", ".join(row.to_replace)))
    return rows


def participant_rows(progress: Progress) -> Rows:
    headings: Rows = [("ID", "List", "Status", "Trials", "Flagged", "Replaces")]
    return headings + [
        (
            f"{person.id}, {person.second}" if person.second else person.id,
            str(person.list or "?"),
            f"only {person.remaining} remains" if person.remaining else person.status,
            str(person.trials),
            str(person.flagged),
            person.replaces or "",
        )
        for person in progress.participants
    ]


def quality_lines(quality: Quality) -> list[tuple[str, str]]:
    """Return labels and values. Flags and notes are the wizard's own: show them as plain text."""
    outcomes = _outcome_list(quality.outcomes)
    computer_outcomes = _outcome_list(quality.computer_outcomes)
    dropouts = f"{quality.audio_dropouts}, {quality.audio_lost_seconds:.1f} s in all"
    lines = [
        ("Trials done", f"{quality.main_trials} main, {quality.practice_trials} practice"),
        ("Outcomes", outcomes or "none"),
        ("Trials without words", str(quality.without_words)),
        ("Interrupted trials", str(quality.interruptions)),
        ("Restarts", str(quality.restarts)),
        ("Audio dropouts", dropouts if quality.audio_dropouts else "0"),
    ]
    if computer_outcomes:
        lines[1:2] = [
            ("Participant described", outcomes or "none"),
            ("Computer described", computer_outcomes),
            ("Participant's wrong picks", str(quality.participant_wrong_picks)),
        ]
    if quality.crosstalk_trials:
        lines.append(("Trials with crosstalk", str(quality.crosstalk_trials)))
    if quality.wizard_trials:
        errors = f"{quality.wizard_errors}, of which {quality.wizard_errors_confirmed} confirmed"
        lines.append(("Wizard errors", errors if quality.wizard_errors else "0"))
    if quality.scripted_wrong_picks:
        lines.append(("Scripted wrong picks", str(quality.scripted_wrong_picks)))
    lines.append(("Undos", str(quality.undos)))
    if quality.response_after_speech:
        lines.append(("Wizard's response after speech", _spread(quality.response_after_speech)))
    if quality.response_after_start:
        lines.append(("Wizard's response after trial start", _spread(quality.response_after_start)))
    lines.append(("Flags", str(len(quality.flags))))
    lines += [(f"Flag on trial {flag.trial}", flag.reason) for flag in quality.flags]
    return lines + [("Note", note) for note in quality.notes]


def _outcome_list(outcomes: dict[str, int]) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())


def _spread(seconds: Sequence[float]) -> str:
    if len(seconds) == 1:
        return f"{seconds[0]:.1f} s (1 trial)"
    extremes = f"{min(seconds):.1f} to {max(seconds):.1f} s"
    return f"median {median(seconds):.1f} s, {extremes} ({len(seconds)} trials)"
