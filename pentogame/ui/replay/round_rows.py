"""A session's rounds as the rows of a table."""

from pentogame.game.round import Round
from pentogame.session.replay.recording import Recording
from pentogame.ui.replay.table import Row
from pentogame.words.tokens import spoken

COLUMNS = {"No.": 48, "Words": 0, "Outcome": 88, "Wrong": 68, "Time": 68, "Remarks": 110}


def round_rows(recording: Recording) -> list[Row]:
    flags: dict[int, list[str]] = {}
    for flag in recording.log.state.study.flags:
        flags.setdefault(flag.round, []).append(f"flag: {flag.reason}")
    rounds = enumerate(recording.rounds)
    return [_row(index, played, flags.get(played.number, [])) for index, played in rounds]


def _row(index: int, played: Round, flags: list[str]) -> Row:
    wrong, seconds, trial = len(played.ruled_out + played.declined), played.seconds, played.trial
    remarks = [*flags, played.label if played.label != str(played.number) else ""]
    if not played.seats.player_describes:
        remarks += ["computer"]
    if trial:
        remarks += ["practice" if trial.practice else "", trial.condition]
    cells = (
        (str(played.number), played.number),
        " ".join(spoken(played.tokens)),
        played.outcome or "unfinished",
        (str(wrong), wrong) if wrong else "",
        (f"{seconds:.1f} s", seconds) if seconds else "",
        ", ".join(filter(None, remarks)),
    )
    return Row(index, cells, "bad" if flags or played.ruled_out else "")
