"""What `pentogame study preview` prints."""

from dataclasses import asdict
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from pentogame.cli.terminal import counted
from pentogame.scene.boards import PALETTE
from pentogame.scene.pieces import Scene
from pentogame.study.design import Condition, Study
from pentogame.study.file.reading import StudyFile
from pentogame.study.lists import block_count, blocks, list_count
from pentogame.study.schedule import schedule

PREVIEW_FORMAT = 1

_COLOUR_NAMES = {code: name for name, code in PALETTE.items()}


def preview_record(file: StudyFile, list_number: int) -> dict[str, Any]:
    """The preview as the object that `--json` prints."""
    study = file.study
    return {
        "format": PREVIEW_FORMAT,
        "name": study.name,
        "sha256": file.sha256,
        "lists": [
            [
                {"condition": block.condition.name, "board": block.board}
                for block in blocks(study, number)
            ]
            for number in range(1, list_count(study) + 1)
        ],
        "list": list_number,
        "trials": [
            {
                **planned.trial.model_dump(exclude={"resumed", "questions"}),
                **({"questions": True} if planned.trial.questions else {}),
                "block": planned.block,
                "board": planned.board,
                "target": planned.target,
                "describer": planned.describer,
                "pieces": [
                    {key: value for key, value in asdict(piece).items() if value is not None}
                    for piece in planned.scene.pieces
                ],
            }
            for planned in schedule(study, list_number)
        ],
    }


def print_preview(file: StudyFile, list_number: int) -> None:
    study = file.study
    trials = file.study.trials
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    count = block_count(study)
    limit = f"{trials.time_limit:g} s each at most" if trials.time_limit else "no time limit"
    print(f"{study.name}: language {study.language}, seed {study.seed}, hash {file.sha256[:12]}")
    print(
        f"{trials.practice} practice and {trials.main} main trials, in "
        f"{counted(count, 'block')} of {trials.main // count}; {limit}"
    )
    print(f"Sessions go to {file.data}")
    for title, table in (
        (f"Conditions, {study.design} participants", _conditions(study)),
        (_lists_title(study), _lists(study)),
        (f"Trials of list {list_number}", _trials(study, list_number)),
    ):
        console.print(f"\n{title}", style="bold")
        console.print(table)


def _table(*titles: str) -> Table:
    return Table(*(Column(title, overflow="fold") for title in titles), box=None)


def _conditions(study: Study) -> Table:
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
        order = blocks(study, number)
        conditions = dict.fromkeys(block.condition.name for block in order)
        boards = dict.fromkeys(block.board for block in order)
        table.add_row(str(number), ", ".join(conditions), ", ".join(boards))
    return table


def _trials(study: Study, list_number: int) -> Table:
    table = _table("Trial", "Block", "Condition", "Board", "Target", "Delay (s)", "Wrong pick")
    if study.swaps_roles:
        table.add_column("Describer")
    for planned in schedule(study, list_number):
        trial = planned.trial
        row = [
            str(trial.number),
            "practice" if trial.practice else str(planned.block),
            trial.condition,
            planned.board,
            _piece(planned.scene, planned.target),
            f"{trial.delay:.2f}" if trial.delay else "",
            _piece(planned.scene, trial.decoy) if trial.decoy else "",
        ]
        if study.swaps_roles:
            row.append(planned.describer)
        table.add_row(*row)
    return table


def _piece(scene: Scene, piece_id: str) -> str:
    piece = scene.piece(piece_id)
    return " ".join(filter(None, (piece.id, _COLOUR_NAMES.get(piece.color), piece.shape)))
