"""The export's tables for trials in which the participant listens, with their codebook entries."""

import math
from collections.abc import Iterator

from pentogame.game.round import Round

_CLOCK = "on the session's clock"
_PLACE = "as in pieces.csv; below 0 or above 1 beside the board"

LISTENING_COLUMNS = {
    "description": "text: As the trial list gives it",
    "sound": "text: The sound file, as the trial list names it",
    "sound_sha256": "text: The SHA-256 of that file",
    "fixation_onset": f"seconds: When the cross was painted, {_CLOCK}",
    "board_onset": f"seconds: When the pieces were painted, {_CLOCK}",
    "text_onset": f"seconds: When the description was painted, {_CLOCK}",
    "sound_onset": f"seconds: When the file's first sample left the output, {_CLOCK}",
    "response": "text: The piece that was picked first; a key to pieces.csv",
    "correct": "logical: That piece was the target",
    "response_time": f"seconds: When the button or key went down for it, {_CLOCK}",
    "rt_description": "seconds: To response_time from sound_onset, or with no sound text_onset",
    "rt_board": "seconds: To response_time from board_onset",
    "click_x": f"number: Where that click fell, {_PLACE}. Empty for a key",
    "click_y": f"number: Where that click fell, {_PLACE}. Empty for a key",
}
POINTER_COLUMNS = {
    "time": f"seconds: When the pointer was here, {_CLOCK}. It stays until the next row",
    "from_description": "seconds: Since the description's onset; negative before it",
    "x": f"number: From the left, {_PLACE}",
    "y": f"number: From the top, {_PLACE}",
    "target_distance": "number: To the target's centre, as a share of the board's side",
}


def listening_rows(played: Round) -> Iterator[tuple[str, dict[str, object]]]:
    """Yield each row of a round with its table's name. Other kinds of round have none."""
    stimulus = played.stimulus
    if stimulus is None:
        return
    first = played.responses[0] if played.responses else None
    responded = first.at if first else None
    click = first.position if first else None
    onset = played.description_onset
    trial: dict[str, object] = {
        "round": played.number,
        "description": stimulus.text,
        "sound": stimulus.sound,
        "sound_sha256": stimulus.sound_sha256,
        "fixation_onset": played.onset("fixation"),
        "board_onset": played.onset("board"),
        "text_onset": played.onset("text"),
        "sound_onset": played.onset("sound"),
        "response": first.piece if first else None,
        "correct": first.piece == played.target if first else None,
        "response_time": responded,
        "rt_description": _between(onset, responded),
        "rt_board": _between(played.onset("board"), responded),
        "click_x": click[0] if click else None,
        "click_y": click[1] if click else None,
    }
    yield "listening", trial
    target = played.scene.piece(played.target)
    for time, x, y in played.pointer:
        sample: dict[str, object] = {
            "round": played.number,
            "time": time,
            "from_description": _between(onset, time),
            "x": x,
            "y": y,
            "target_distance": round(math.dist((x, y), (target.x, target.y)), 4),
        }
        yield "pointer", sample


def _between(start: float | None, end: float | None) -> float | None:
    return None if start is None or end is None else round(end - start, 3)
