"""What `pentogame study preview` prints."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from pentogame.cli.terminal import counted
from pentogame.scene.boards import PALETTE
from pentogame.scene.pieces import Piece, Scene
from pentogame.study.design import Condition, Study
from pentogame.study.file.reading import StudyFile
from pentogame.study.lists import blocks, list_count, listed_blocks
from pentogame.study.schedule import PlannedTrial, schedule
from pentogame.study.trial_list.rows import ListedTrial

PREVIEW_FORMAT = 1

_ONLY_IF_SET = ("questions", "stimulus", "block_name", "partner", "row", "item", "pairing")
_COLOUR_NAMES = {code: name for name, code in PALETTE.items()}


def preview_record(file: StudyFile, list_number: int, participant: str) -> dict[str, Any]:
    """The preview as the object that `--json` prints."""
    study = file.study
    rows = {trial.row: trial for trial in study.trial_list.trials} if study.trial_list else {}
    return {
        "format": PREVIEW_FORMAT,
        "name": study.name,
        "sha256": file.sha256,
        **({"trials_sha256": file.trials_sha256} if study.trial_list else {}),
        "lists": [
            [{"condition": condition, "board": board} for condition, board in _order(study, number)]
            for number in range(1, list_count(study) + 1)
        ],
        "list": list_number,
        "trials": [
            _trial_record(planned, rows.get(planned.trial.row or 0))
            for planned in schedule(study, list_number, participant)
        ],
    }


def _trial_record(planned: PlannedTrial, listed: ListedTrial | None) -> dict[str, Any]:
    trial = planned.trial.model_dump(exclude={"resumed"})
    pieces = listed.pieces if listed else planned.scene.pieces
    own = planned.matcher_scene
    return {
        **{key: value for key, value in trial.items() if value or key not in _ONLY_IF_SET},
        "board": planned.board,
        "target": planned.target,
        "describer": planned.describer,
        "pieces": _piece_records(pieces),
        **({"matcher_pieces": _piece_records(own.pieces)} if own else {}),
    }


def _piece_records(pieces: Iterable[Piece]) -> list[dict[str, Any]]:
    return [
        {key: value for key, value in asdict(piece).items() if value is not None}
        for piece in pieces
    ]


def _order(study: Study, list_number: int) -> list[tuple[str, str]]:
    """Return each block's condition and board. A trial list's block can have several."""
    if not study.trial_list:
        return [(block.condition.name, block.board) for block in blocks(study, list_number)]
    main_blocks = [block for block in listed_blocks(study, list_number) if block.number]
    return [
        pair
        for block in main_blocks
        for pair in dict.fromkeys(
            (trial.condition or block.condition.name, trial.board) for trial in block.trials
        )
    ]


def print_preview(file: StudyFile, list_number: int, participant: str) -> None:
    study = file.study
    trials = study.trials
    plan = schedule(study, list_number, participant)
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    sizes = Counter(planned.block for planned in plan if planned.block)
    lengths = " or ".join(map(str, dict.fromkeys(sizes.values())))
    limit = f"{trials.time_limit:g} s each at most" if trials.time_limit else "no time limit"
    whose = f", in the order of {participant}" if trials.order == "shuffled" else ""
    print(f"{study.name}: language {study.language}, seed {study.seed}, hash {file.sha256[:12]}")
    if study.trial_list:
        print(f"Trials come from {study.trial_list.path}, hash {study.trial_list.sha256[:12]}")
    print(
        f"{study.practice_count} practice and {sizes.total()} main trials, in "
        f"{counted(len(sizes), 'block')} of {lengths}; {limit}"
    )
    print(f"Sessions go to {file.data}")
    for title, table in (
        (f"Conditions, {study.design} participants", _conditions(study)),
        (_lists_title(study), _lists(study)),
        (f"Trials of list {list_number}{whose}", _trials(study, plan)),
    ):
        console.print(f"\n{title}", style="bold")
        console.print(table)


def _table(*titles: str) -> Table:
    return Table(*(Column(title, overflow="fold") for title in titles), box=None)


def _partner_conditions(study: Study) -> Table:
    table = _table(
        "Name", "Roles", "They", "Layouts", "Tentative picks", "Feedback", "Retry", "Score"
    )
    for each in study.conditions:
        switches = ("yes" if on else "no" for on in (each.retry, each.show_score))
        settings = each.layouts, each.tentative_picks, each.feedback
        table.add_row(each.name, each.roles, "type" if each.chat else "speak", *settings, *switches)
    return table


def _conditions(study: Study) -> Table:
    if study.has_partners:
        return _partner_conditions(study)
    table = _table(
        "Name", "Listener", "Highlight", "Adapts", "Swaps roles", "Delay (s)", "Wrong picks"
    )
    for condition in study.conditions:
        settings = condition.highlight, condition.adapt, condition.swap_roles
        switches = ("yes" if on else "no" for on in settings)
        picks = str(condition.wrong_picks)
        listener = condition.listener + (", with questions" if condition.questions else "")
        table.add_row(condition.name, listener, *switches, _delay(condition), picks)
    return table


def _delay(condition: Condition) -> str:
    delay = condition.delay
    return f"{delay[0]:g} to {delay[1]:g}" if isinstance(delay, tuple) else f"{delay:g}"


def _lists_title(study: Study) -> str:
    count = list_count(study)
    return f"Lists: balanced after every {count} participants" if count > 1 else "Lists"


def _lists(study: Study) -> Table:
    table = _table("List", "Conditions, in order", "Boards within each")
    for number in range(1, list_count(study) + 1):
        order = _order(study, number)
        conditions = dict.fromkeys(condition for condition, _ in order)
        boards = dict.fromkeys(board for _, board in order)
        table.add_row(str(number), ", ".join(conditions), ", ".join(boards))
    return table


def _trials(study: Study, plan: list[PlannedTrial]) -> Table:
    table = _table("Trial", "Block", "Condition", "Board", "Target", "Delay (s)", "Wrong pick")
    extras = [_extra_cells(study, planned) for planned in plan]
    titles = [title for title in extras[0] if any(cells[title] for cells in extras)]
    for title in titles:
        table.add_column(title, overflow="fold")
    for planned, cells in zip(plan, extras, strict=True):
        trial = planned.trial
        row = [
            str(trial.number),
            "practice" if trial.practice else trial.block_name or str(planned.block),
            trial.condition,
            planned.board,
            _piece(planned.scene, planned.target),
            f"{trial.delay:.2f}" if trial.delay else "",
            _piece(planned.scene, trial.decoy) if trial.decoy else "",
        ]
        table.add_row(*row, *(cells[title] for title in titles))
    return table


def _extra_cells(study: Study, planned: PlannedTrial) -> dict[str, str]:
    """Return the cells of the columns that show only in a study which fills them."""
    trial = planned.trial
    stimulus = trial.stimulus
    describer: str = planned.describer if study.swaps_roles else ""
    if study.has_partners:
        describer = "second" if planned.describer == "partner" else "first"
    return {
        "Describer": describer,
        "Partner": trial.partner or "",
        "Row": str(trial.row or ""),
        "Description": (stimulus.text or stimulus.sound or "") if stimulus else "",
    }


def _piece(scene: Scene, piece_id: str) -> str:
    piece = scene.piece(piece_id)
    if not re.fullmatch(r"p\d+", piece_id):
        return piece_id  # a trial list's name says it all
    return " ".join(filter(None, (piece.id, _COLOUR_NAMES.get(piece.color), piece.shape)))
