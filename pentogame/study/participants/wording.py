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
    swapped = any(c.computer for c in progress.conditions)
    figures = ("trials", *["computer"] * swapped, "found", "flagged", "usable")
    headings: Rows = [("Condition", "Completed", *map(str.capitalize, figures))]
    return headings + [
        (c.condition, str(c.participants), *(str(getattr(c, name)) for name in figures))
        for c in progress.conditions
    ]


def list_rows(progress: Progress) -> Rows:
    return [("List", "Completed", "Unfinished", "Left study", "To replace")] + [
        (*map(str, (row.list, row.completed, row.unfinished, row.left)), ", ".join(row.to_replace))
        for row in progress.lists
    ]


def participant_rows(progress: Progress) -> Rows:
    headings: Rows = [("ID", "List", "Status", "Trials", "Flagged", "Replaces")]
    return headings + [
        (p.id, str(p.list or "?"), p.status, str(p.trials), str(p.flagged), p.replaces or "")
        for p in progress.participants
    ]


def quality_lines(quality: Quality) -> list[tuple[str, str]]:
    """Labels and values. Flags and notes are the wizard's own text: show them as plain text."""
    q = quality
    outcomes, swapped = (
        ", ".join(f"{count} {outcome}" for outcome, count in each.items())
        for each in (q.outcomes, q.computer_outcomes)
    )
    dropouts = f"{q.audio_dropouts}, {q.audio_lost_seconds:.1f} s in all"
    lines = [
        ("Trials done", f"{q.main_trials} main, {q.practice_trials} practice"),
        ("Outcomes", outcomes or "none"),
        ("Trials without words", str(q.without_words)),
        ("Interrupted trials", str(q.interruptions)),
        ("Restarts", str(q.restarts)),
        ("Audio dropouts", dropouts if q.audio_dropouts else "0"),
    ]
    if swapped:
        lines[1:2] = [
            ("Participant described", outcomes or "none"),
            ("Computer described", swapped),
            ("Participant's wrong picks", str(q.participant_wrong_picks)),
        ]
    if q.wizard_trials:
        errors = f"{q.wizard_errors}, of which {q.wizard_errors_confirmed} confirmed"
        lines.append(("Wizard errors", errors if q.wizard_errors else "0"))
    if q.scripted_wrong_picks:
        lines.append(("Scripted wrong picks", str(q.scripted_wrong_picks)))
    lines.append(("Undos", str(q.undos)))
    if q.response_after_speech:
        lines.append(("Wizard's response after speech", _spread(q.response_after_speech)))
    if q.response_after_start:
        lines.append(("Wizard's response after trial start", _spread(q.response_after_start)))
    lines.append(("Flags", str(len(q.flags))))
    lines += [(f"Flag on trial {flag.trial}", flag.reason) for flag in q.flags]
    return lines + [("Note", note) for note in q.notes]


def _spread(seconds: Sequence[float]) -> str:
    if len(seconds) == 1:
        return f"{seconds[0]:.1f} s (1 trial)"
    extremes = f"{min(seconds):.1f} to {max(seconds):.1f} s"
    return f"median {median(seconds):.1f} s, {extremes} ({len(seconds)} trials)"
