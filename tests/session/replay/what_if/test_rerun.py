"""Running a resolver again over a log."""

import shutil
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pentogame.errors import InputError
from pentogame.game.state import state_after
from pentogame.locations import demo_session
from pentogame.records.log import Log, read_log
from pentogame.resolve.manifest import SHIPPED_MODELS, read_manifest
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.session.learner import Learner
from pentogame.session.replay.what_if.models import known_at_start
from pentogame.session.replay.what_if.run import Choices, rerun, what_if
from tests.support.histories import GAME_MOVES, STUDY_MOVES, played_game, played_study
from tests.support.scenes import shipped

resolvers = st.sampled_from(RESOLVER_NAMES)
NAMED = ["nickname", "skip", "wait"]


def beliefs(events):
    return [(e.round, e.probabilities) for e in events if e.type == "belief"]


def again(log, resolver, adapt=None):
    known = known_at_start(log) if adapt is not False else []
    return beliefs(rerun(log.events, Learner({"pentomino": shipped(resolver)}, None, known, adapt)))


def histories(moves):
    turns = st.lists(st.sampled_from(moves), min_size=1, max_size=4)
    rounds = st.lists(turns, min_size=3, max_size=7)
    return rounds.map(lambda turns: [move for turn in turns for move in (*turn, "wait")])


@settings(max_examples=25)
@given(histories(GAME_MOVES), resolvers, st.sampled_from([True, True, False]), st.booleans())
@example([*NAMED, "nickname", "forget", "skip", "wait", "nickname"], "default", True, True)
@example(["nickname", "skip", "forget all", "wait", "nickname"], "wac", True, True)
def test_the_logged_resolver_gives_a_games_logged_beliefs(
    tmp_path_factory, moves, resolver, adapt, profile
):
    log = played_game(tmp_path_factory.mktemp("game"), moves, resolver, adapt, profile)
    assert again(log, resolver) == beliefs(log.events)


@settings(max_examples=25)
@given(histories((*STUDY_MOVES, "nickname", "skip")), resolvers)
@example([*NAMED * 2, "flag", *NAMED * 3, "nickname", "restart", *NAMED * 5], "default")
def test_the_logged_resolver_gives_a_studys_logged_beliefs(tmp_path_factory, moves, resolver):
    log = played_study(tmp_path_factory.mktemp("study"), moves, resolver)
    assert again(log, resolver) == beliefs(log.events)


@pytest.mark.parametrize("adapt", [True, False])
def test_adaptation_can_be_switched(tmp_path_factory, adapt):
    one, other = (
        played_game(tmp_path_factory.mktemp("game"), NAMED * 3, adapt=on)
        for on in (adapt, not adapt)
    )
    assert again(one, "default", not adapt) == beliefs(other.events) != beliefs(one.events)


def test_the_second_board_is_in_step_at_every_event(tmp_path):
    log = played_game(
        tmp_path, ["revise", "wait", "skip", "wait", "nickname", "wait", "no", "skip"]
    )
    result = what_if(log, Choices())
    assert result.metrics == result.logged and result.scored_rounds >= 2
    for count, event in enumerate(log.events, 1):
        if event.type == "belief":
            moment = state_after(log.events[:count])
            shown = result.round_at(moment)
            assert (shown.tokens, shown.belief) == (moment.round.tokens, moment.round.belief)


def test_a_decider_changes_the_decisions_and_not_the_ranking():
    log = read_log(demo_session())
    game, eager = (what_if(log, Choices(decider=name)).metrics for name in ("highlight", "max"))
    assert game["mrr"] == eager["mrr"] and game["all_edits"] < eager["all_edits"]


def test_a_log_without_beliefs_has_only_the_what_ifs_metrics():
    log = read_log(demo_session())
    events = [event for event in log.events if event.type not in ("belief", "hypothesis")]
    result = what_if(Log(log.folder, log.header, events, state_after(events)), Choices())
    assert not result.logged and result.metrics["accuracy"] > 0.5


def test_another_model_than_the_logged_one_is_named():
    log = read_log(demo_session())
    header = log.header.model_copy(update={"model": "mine 0123456789ab"})
    (caution,) = what_if(replace(log, header=header), Choices()).cautions
    assert "mine 0123456789ab" in caution and "en-pentomino" in caution


def test_a_model_that_was_trained_on_the_speaker_is_named(tmp_path):
    log = read_log(demo_session())
    model = shutil.copytree(SHIPPED_MODELS / "en-pentomino", tmp_path / "model")
    manifest = read_manifest(model).model_copy(update={"speakers": [log.header.speaker]})
    (model / "model.json").write_text(manifest.model_dump_json())
    assert "trained on this speaker" in what_if(log, Choices(model=model)).cautions[-1]


def test_a_shipped_model_that_was_trained_on_the_corpus_is_named():
    log, credit = (
        read_log(demo_session()),
        read_manifest(SHIPPED_MODELS / "en-pentomino").credits[0],
    )
    log = replace(log, header=log.header.model_copy(update={"credit": credit}))
    assert "trained on this corpus" in what_if(log, Choices()).cautions[-1]


@pytest.mark.parametrize(("name", "cause"), [("de-pentomino", "'de'"), ("en-tangram", "tangram")])
def test_an_unsuitable_model_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        what_if(read_log(demo_session()), Choices(model=SHIPPED_MODELS / name))
