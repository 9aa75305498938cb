"""What a word means at a moment of a session."""

from dataclasses import replace

import pytest

from pentogame.game.state import state_after
from pentogame.locations import demo_session
from pentogame.records.log import read_log
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.session.replay.what_if.meaning import Meanings
from tests.support.histories import played_game


def end_of(log, number):
    rounds = log.state.rounds
    played = rounds[number - 1]
    return replace(log.state, earlier=rounds[: number - 1], round=played, time=played.ended)


@pytest.mark.parametrize("resolver", RESOLVER_NAMES)
def test_a_colour_refers_better_than_an_article(resolver):
    log = read_log(demo_session())
    meanings, moment = Meanings(log, resolver), end_of(log, 1)
    article, colour = (meanings.explain(moment, step) for step in (0, 1))
    assert colour.word == "green" and colour.before == colour.after
    assert colour.before.ability > article.before.ability + 0.2
    scores, pieces = colour.before.scores, moment.round.scene.pieces
    assert pieces[scores.index(max(scores))].color == "#22a33a"


def test_a_nickname_is_learnt():
    log = read_log(demo_session())
    meaning = Meanings(log, "default").explain(log.state, 1)
    target = meaning.played.scene.index(meaning.played.target)
    assert (meaning.word, meaning.lessons, meaning.uses) == ("dragon", 4, 2)
    assert meaning.after.scores[target] > 0.5 > meaning.before.scores[target]
    assert meaning.after.ability > meaning.before.ability + 0.4


def test_a_forgotten_word_loses_its_meaning_from_that_moment(tmp_path):
    log = played_game(tmp_path, ["nickname", "forget all"], profile=True)
    meanings = Meanings(log, "default")
    later = meanings.explain(log.state, 1)
    earlier = meanings.explain(state_after(e for e in log.events if e.t < 2), 1)
    assert earlier.after != earlier.before and later.after == later.before


@pytest.mark.parametrize("resolver", ["default", "wac"])
def test_the_order_of_questions_does_not_matter(tmp_path, resolver):
    log = played_game(tmp_path, ["nickname", "describe", "skip", "wait"] * 56, "bayes")
    meanings = Meanings(log, resolver)
    for number in (55, 30, 31, 3, 53, 26):
        moment = end_of(log, number)
        assert meanings.explain(moment, 2) == Meanings(log, resolver).explain(moment, 2)
