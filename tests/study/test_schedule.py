from collections import Counter
from itertools import groupby, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.scene.boards import BOARDS
from pentogame.study.design import Study
from pentogame.study.file.reading import read_study
from pentogame.study.lists import blocks, list_count
from pentogame.study.schedule import families, schedule
from pentogame.study.texts import default_texts
from tests.support.studies import write_study

quick = settings(max_examples=40, derandomize=True, deadline=None)
seeds = st.integers(-(10**6), 10**6)
board_lists = st.lists(st.sampled_from(list(BOARDS)), min_size=1, max_size=4, unique=True)


def study_of(conditions=2, **keys):
    if isinstance(conditions, int):
        conditions = [{"name": f"c{number}"} for number in range(conditions)]
    keys = {"name": "s", "seed": 1, "texts": default_texts("en"), **keys}
    return Study.model_validate({"conditions": conditions, **keys})


def all_lists(study):
    return [blocks(study, number) for number in range(1, list_count(study) + 1)]


def condition_order(order):
    return tuple(name for name, _ in groupby(block.condition.name for block in order))


def look(planned):
    piece = planned.scene.piece(planned.target)
    return piece.shape, piece.color


@quick
@given(st.integers(2, 9), board_lists, seeds)
def test_conditions_are_equally_often_in_each_place_and_after_each_other(count, boards, seed):
    lists = all_lists(study_of(count, boards=boards, seed=seed))
    orders = [condition_order(order) for order in lists]
    assert all(len(set(order)) == len(order) == count for order in orders)
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert len(places) == count * count and len(set(places.values())) == 1
    assert len(neighbours) == count * (count - 1) and len(set(neighbours.values())) == 1


@quick
@given(st.integers(1, 5), board_lists, st.sampled_from(["within", "between"]), seeds)
def test_every_order_of_conditions_meets_every_order_of_boards_once(count, boards, design, seed):
    lists = all_lists(study_of(count, boards=boards, design=design, seed=seed))
    pairs = [(condition_order(o), tuple(b.board for b in o[: len(boards)])) for o in lists]
    conditions, board_orders = (set(side) for side in zip(*pairs, strict=True))
    assert len(set(pairs)) == len(pairs) == len(conditions) * len(board_orders)
    assert {order[0] for order in board_orders} == set(boards)


@quick
@given(st.integers(1, 6), board_lists, seeds)
def test_between_participants_the_groups_never_differ_by_more_than_one(count, boards, seed):
    sizes = dict.fromkeys((f"c{number}" for number in range(count)), 0)
    for order in all_lists(study_of(count, boards=boards, design="between", seed=seed)):
        (name,) = condition_order(order)
        sizes[name] += 1
        assert max(sizes.values()) - min(sizes.values()) <= 1


@quick
@given(st.sampled_from(list(BOARDS)), st.integers(2, 12), st.integers(1, 3), seeds)
def test_targets_repeat_as_asked_and_never_twice_running(board, targets, repeats, seed):
    trials = {"practice": 2, "main": 2 * targets * repeats, "repeats": repeats}
    plan = schedule(study_of(boards=[board], trials=trials, seed=seed), 1)
    assert [p.trial.number for p in plan] == list(range(1, trials["main"] + 3))
    assert [p.trial.practice for p in plan] == [True] * 2 + [False] * trials["main"]
    for block in (1, 2):
        counts = Counter(p.target for p in plan if p.block == block)
        assert list(counts.values()) == [repeats] * targets
    for before, after in pairwise(plan):
        assert look(before) != look(after) and before.target != after.target
        if before.block == after.block:
            moved = set(before.scene.pieces) - set(after.scene.pieces)
            assert [piece.id for piece in moved] == [before.target]


@quick
@given(st.integers(0, 6), seeds)
def test_the_script_delays_and_spoils_only_its_own_condition(wrong_picks, seed):
    scripted = {"name": "scripted", "delay": [0.5, 2], "wrong_picks": wrong_picks}
    plan = schedule(study_of([scripted, {"name": "plain"}], seed=seed), 2)
    spoilt = [p for p in plan if p.trial.decoy]
    assert len(spoilt) == wrong_picks
    for planned in plan:
        if planned.trial.practice or planned.trial.condition == "plain":
            assert (planned.trial.delay, planned.trial.decoy) == (0, None)
        else:
            assert 0.5 <= planned.trial.delay <= 2
    for planned in spoilt:
        decoy, (shape, colour) = planned.scene.piece(planned.trial.decoy), look(planned)
        assert decoy.id != planned.target and (decoy.shape == shape or decoy.color == colour)


@pytest.mark.parametrize("board", BOARDS)
def test_every_board_has_a_decoy_for_every_target(board):
    plan = schedule(study_of([{"name": "a", "wrong_picks": 12}], boards=[board]), 1)[2:]
    assert all(p.trial.decoy in set(p.scene.ids) - {p.target} for p in plan)


def test_without_repeats_a_long_block_uses_all_pieces_evenly():
    plan = schedule(study_of(1, trials={"practice": 0, "main": 40}), 1)
    counts = Counter(planned.target for planned in plan)
    assert len(counts) == 15 and set(counts.values()) == {2, 3}


def test_all_lists_share_their_scenes_so_that_conditions_meet_the_same_material():
    study = study_of(3)
    first, second = schedule(study, 1), schedule(study, 2)
    assert [(p.scene, p.target) for p in first] == [(p.scene, p.target) for p in second]
    assert first[-1].trial.condition != second[-1].trial.condition


def test_the_seed_decides_the_targets_and_the_first_list():
    plans = [schedule(study_of(seed=seed), 1) for seed in range(8)]
    assert len({tuple(p.target for p in plan) for plan in plans}) == 8
    assert {plan[0].trial.condition for plan in plans} == {"c0", "c1"}


def test_a_labs_figures_make_a_board(tmp_path):
    (tmp_path / "art").mkdir()
    for side in range(1, 6):
        (tmp_path / "art" / f"square{side}.svg").write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
            f'<rect width="{side}" height="{side}"/></svg>'
        )
    for count, pieces in ((None, 5), (3, 3)):
        study = read_study(write_study(tmp_path, figures="art", figure_count=count)).study
        plan = schedule(study, 1)
        assert {len(planned.scene.pieces) for planned in plan} == {pieces}
        assert {planned.scene.family for planned in plan} == set(families(study))
        assert all(look(a) != look(b) for a, b in pairwise(plan))
