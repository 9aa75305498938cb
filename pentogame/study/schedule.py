"""A list's trials. They follow from the study's files and the participant's ID alone."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from pentogame.game.events import Partner, Trial
from pentogame.scene.boards import BOARDS, Board
from pentogame.scene.figures import FIGURES_BOARD
from pentogame.scene.pieces import Piece, Scene
from pentogame.study.dealing import deal_blocks, deal_practice
from pentogame.study.design import BlockSettings, Condition, Study
from pentogame.study.lists import block_count, blocks, listed_blocks, random_for
from pentogame.study.pairs import listed_describer, partners_turn, shuffled_layout
from pentogame.study.trial_list.rows import PRACTICE_BLOCK, ListedTrial
from pentogame.study.trial_list.shuffling import shuffled

_USUAL_FIGURE_COUNT = 12


@dataclass(frozen=True)
class PlannedTrial:
    trial: Trial
    scene: Scene
    target: str
    board: str = ""
    block: int = 0
    """The block's number from 1, or 0 for practice."""
    describer: Partner = "player"
    sound: Path | None = None
    """The file of a description that a trial list gives."""
    settings: BlockSettings | None = None
    """What the study file says of its block."""
    matcher_scene: Scene | None = None
    """Where two people each have their own layout."""

    @property
    def swaps_roles(self) -> bool:
        """The computer describes in its own words."""
        return self.describer == "computer" and not self.trial.stimulus


def study_boards(study: Study) -> dict[str, Board]:
    boards = dict(BOARDS)
    if study.figures:
        figures = study.read_figures()
        count = study.figure_count or min(_USUAL_FIGURE_COUNT, len(figures.names))
        boards[FIGURES_BOARD] = figures.board(count)
    return {name: boards[name] for name in study.boards}


def families(study: Study) -> tuple[str, ...]:
    """Return the families of pieces that a resolver or the computer's describer may meet."""
    if listed := study.trial_list:
        return tuple(dict.fromkeys(trial.family for trial in listed.trials if not trial.stimulus))
    return tuple(dict.fromkeys(board.family for board in study_boards(study).values()))


def described_trials(study: Study, condition: Condition) -> int:
    """Return how many of a condition's main trials the participant describes."""
    size = study.trials.main // block_count(study)
    return (math.ceil(size / 2) if condition.swap_roles else size) * len(study.boards)


def _describer(condition: Condition, block: int, number: int) -> Partner:
    """Return who describes a trial. The participant begins each block, and the practice."""
    if condition.listener == "partner":
        return "partner" if partners_turn(condition, block, number) else "player"
    return "computer" if condition.swap_roles and number % 2 else "player"


def schedule(study: Study, list_number: int, participant: str = "") -> list[PlannedTrial]:
    """Return a list's trials in order. The participant matters only if the order is shuffled."""
    make = _listed_trials if study.trial_list else _drawn_trials
    plan = []
    partner = None
    for number, planned in enumerate(make(study, list_number, participant), 1):
        settings = _block_settings(study, planned)
        if settings and settings.partner:
            partner = settings.partner
        update = {"number": number, "block": planned.block, "partner": partner}
        trial = planned.trial.model_copy(update=update)
        plan.append(replace(planned, trial=trial, settings=settings))
    return _with_layouts(study, plan) if study.has_partners else plan


def _with_layouts(study: Study, plan: list[PlannedTrial]) -> list[PlannedTrial]:
    """Give two people their layouts, none of which may tell the matcher of a target."""
    boards = {} if study.trial_list else study_boards(study)
    laid_out: list[PlannedTrial] = []
    for planned in plan:
        pairing = planned.trial.pairing
        assert pairing
        board = boards.get(planned.board)
        scene = planned.scene
        matcher_scene = None
        if pairing.layouts == "own":
            random = random_for(study, "layouts", planned.trial.number)
            matcher_scene = shuffled_layout(scene, board, random)
            scene = shuffled_layout(scene, board, random) if board else scene
        elif (
            board
            and pairing.feedback != "full"
            and laid_out
            and laid_out[-1].block == planned.block
        ):
            scene = laid_out[-1].scene  # the piece that moves was the last target
        laid_out.append(replace(planned, scene=scene, matcher_scene=matcher_scene))
    return laid_out


def _block_settings(study: Study, planned: PlannedTrial) -> BlockSettings | None:
    """A drawn block's number comes before its condition's name."""
    if planned.trial.block_name:
        names = [planned.trial.block_name]
    elif planned.trial.practice:
        names = [PRACTICE_BLOCK]
    else:
        names = [str(planned.block), planned.trial.condition]
    for name in names:
        for settings in study.blocks:
            if settings.name.casefold() == name.casefold():
                return settings
    return None


def _trial(study: Study, condition: Condition, practice: bool, **details: object) -> Trial:
    """Return a trial of this condition, which has no number yet."""
    trial = Trial(
        number=0,
        condition=condition.name,
        practice=practice,
        listener=condition.listener,
        highlight=condition.highlight,
        questions=condition.questions,
        adapt=condition.adapt and not practice,
        swap_roles=condition.swap_roles,
        time_limit=study.trials.time_limit,
        pairing=condition.pairing,
    )
    return trial.model_copy(update=details)


def _drawn_trials(study: Study, list_number: int, participant: str) -> Iterator[PlannedTrial]:
    """Scenes and targets belong to a place in the order of conditions.

    So across the lists every condition meets them all.
    """
    order = blocks(study, list_number)
    boards = study_boards(study)
    dealt = {name: deal_blocks(study, name, board, participant) for name, board in boards.items()}
    first = order[0]
    practice = deal_practice(study, boards[first.board], dealt[first.board][0][0])
    for number, (scene, target) in enumerate(practice):
        trial = _trial(study, first.condition, practice=True)
        yield PlannedTrial(
            trial, scene, target, first.board, 0, _describer(first.condition, 0, number)
        )
    for index, block in enumerate(order):
        condition = block.condition
        place, board_index = divmod(index, len(boards))
        described = described_trials(study, condition)
        wrong_pick_turns = _wrong_pick_turns(study, condition, place, described)
        turns = itertools.count(board_index * described // len(boards))
        for number, (scene, target) in enumerate(dealt[block.board][place]):
            key = (block.board, place, number)
            describer = _describer(condition, index + 1, number)
            responds = describer == "player"  # only a listener's response can be delayed or wrong
            wrong = responds and next(turns) in wrong_pick_turns
            delay = _delay(condition, random_for(study, "delay", *key)) if responds else 0.0
            decoy = _decoy(scene, target, random_for(study, "decoy", *key)) if wrong else None
            trial = _trial(study, condition, practice=False, delay=delay, decoy=decoy)
            yield PlannedTrial(trial, scene, target, block.board, index + 1, describer)


@dataclass(frozen=True)
class _Turn:
    """A row of a trial list in its place in a schedule."""

    listed: ListedTrial
    block: int
    condition: Condition
    describer: Partner

    @property
    def follows_script(self) -> bool:
        """Its condition's delay and wrong picks apply."""
        return self.describer == "player" and not self.listed.practice


def _turns(study: Study, list_number: int, participant: str) -> list[_Turn]:
    order = listed_blocks(study, list_number)
    rows = [block.trials for block in order]
    if study.trials.order == "shuffled":
        rows = shuffled(rows, random_for(study, "order", participant.casefold()))
    conditions = {condition.name: condition for condition in study.conditions}
    first_main = next(listed for trials in rows for listed in trials if not listed.practice)
    turns = []
    for block, trials in zip(order, rows, strict=True):
        spoken = itertools.count()
        for listed in trials:
            name = listed.condition or first_main.condition
            condition = conditions[name] if name else block.condition
            describer = (
                "computer" if listed.stimulus else _describer(condition, block.number, next(spoken))
            )
            if study.has_partners:
                describer = listed_describer(listed) or describer
            turns.append(_Turn(listed, block.number, condition, describer))
    return turns


def _listed_trials(study: Study, list_number: int, participant: str) -> Iterator[PlannedTrial]:
    turns = _turns(study, list_number, participant)
    wrong_rows = _rows_with_wrong_picks(study, turns)
    assert study.trial_list
    # Draws go by a row's rank, so that an empty row or a title above it changes none.
    ranks = {listed.row: rank for rank, listed in enumerate(study.trial_list.trials)}
    for turn in turns:
        listed = turn.listed
        scene = listed.scene
        details: dict[str, object] = {
            "block_name": listed.block,
            "row": listed.row,
            "item": dict(listed.item) or None,
        }
        if listed.stimulus:
            details |= {"stimulus": listed.stimulus, "listener": "resolver", "highlight": False}
        if turn.describer == "player":
            rank = ranks[listed.row]
            if listed.delay is not None:
                details["delay"] = listed.delay
            elif turn.follows_script:
                details["delay"] = _delay(turn.condition, random_for(study, "delay", rank))
            if isinstance(listed.wrong_pick, str):
                details["decoy"] = listed.wrong_pick
            elif listed.wrong_pick or listed.row in wrong_rows:
                details["decoy"] = _decoy(scene, listed.target, random_for(study, "decoy", rank))
        trial = _trial(study, turn.condition, listed.practice, **details)
        yield PlannedTrial(
            trial, scene, listed.target, listed.board, turn.block, turn.describer, listed.sound
        )


def _rows_with_wrong_picks(study: Study, turns: Sequence[_Turn]) -> set[int]:
    """Spread each condition's wrong picks over its rows, unless the list scripts them itself."""
    chosen: set[int] = set()
    for place, condition in enumerate(study.conditions):
        rows = [
            turn.listed.row
            for turn in turns
            if turn.condition is condition
            and turn.follows_script
            and turn.listed.wrong_pick is None
        ]
        chosen.update(rows[n] for n in _wrong_pick_turns(study, condition, place, len(rows)))
    return chosen


def _wrong_pick_turns(study: Study, condition: Condition, place: int, trials: int) -> set[int]:
    """Choose the trials with a wrong pick, one from each equal stretch so that they spread out."""
    random = random_for(study, "wrong picks", place)
    count = min(condition.wrong_picks, trials)
    return {random.randrange(trials * n // count, trials * (n + 1) // count) for n in range(count)}


def _delay(condition: Condition, random: Random) -> float:
    if isinstance(condition.delay, tuple):
        shortest, longest = condition.delay
        return min(max(round(random.uniform(shortest, longest), 2), shortest), longest)
    return condition.delay


def _decoy(scene: Scene, target: str, random: Random) -> str:
    """Choose a piece that a listener might really mistake for the target."""
    wanted = scene.piece(target)
    others = [piece for piece in scene.pieces if piece is not wanted]
    alike = [
        piece for piece in others if piece.shape == wanted.shape or piece.color == wanted.color
    ]
    if alike and len({piece.color for piece in scene.pieces}) > 1:
        return random.choice(alike).id

    def distance(piece: Piece) -> tuple[float, float]:
        # Rounded, so that ties fall the same way on every platform.
        apart = math.dist((piece.x, piece.y), (wanted.x, wanted.y))
        return round(math.dist(piece.rgb, wanted.rgb), 6), round(apart, 6)

    return min(others, key=distance).id
