from pathlib import Path

import pytest

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.resolve.examples import Example
from pentogame.resolve.stored import load_model
from pentogame.scene.figures import Figures
from pentogame.scene.pieces import Piece, Scene
from pentogame.session.commands import Type
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.rounds.conversation import resolver_round

PLACES = {
    "dog": (0.15, 0.15),
    "loafer": (0.15, 0.85),
    "sneaker": (0.85, 0.85),
    "hat": (0.5, 0.85),
    "laptop": (0.5, 0.5),
    "blot": (0.85, 0.15),
}
SCENE = Scene("figures-x", tuple(Piece(name, name, "#000000", *at) for name, at in PLACES.items()))
ALIASES = {
    "dog": ("dog", "Hund", "chien"),
    "loafer": ("shoe", "penny loafer"),
    "sneaker": ("shoe", "red shoe"),
    "hat": ("top hat",),
    "laptop": ("laptop",),
}


def stored(language="en", aliases=ALIASES, resolver="default"):
    figures = Figures(Path(), SCENE.family, {}, {}, aliases)
    return load_model(resolver, SCENE.family, language, None, figures)


def belief(resolver, text):
    resolver.begin(SCENE)
    for word in text.split():
        resolver.add(word)
    return resolver.belief


@pytest.mark.parametrize(
    ("language", "text", "meant"),
    [
        ("en", "the dog", "dog"),
        ("en", "a little puppy", "dog"),
        ("en", "the computer", "laptop"),
        ("en", "the lpatop", "laptop"),
        ("en", "the top hat", "hat"),
        ("en", "top right", "blot"),
        ("en", "the shoe on the left", "loafer"),
        ("en", "the shoe not the red one", "loafer"),
        ("en", "the dog no sorry the laptop", "laptop"),
        ("de", "der welpe", "dog"),
        ("de", "oben rechts", "blot"),
        ("fr", "le chien", "dog"),
    ],
)
def test_it_listens_from_the_first_round(language, text, meant):
    assert belief(stored(language).model.resolver(), text)[meant] > 0.6


def test_a_shared_name_leaves_it_open_and_an_idle_word_tells_nothing():
    resolver = stored().model.resolver()
    assert belief(resolver, "shoe")["loafer"] == pytest.approx(0.5, abs=0.1)
    assert max(belief(resolver, "it looks like the thing").values()) < 0.3
    assert [resolver.source_of(word) for word in ("puppy", "kneeling")] == ["training", "nobody"]


@pytest.mark.parametrize("aliases", [ALIASES, {}])
@pytest.mark.parametrize("word", ["skater", "wug"])
def test_it_learns_the_rest_from_the_speaker(aliases, word):
    resolver = stored(aliases=aliases).model.resolver()
    assert belief(resolver, word)["blot"] < 0.3
    resolver.learn(Example(SCENE, ("the", word), "blot"))
    assert belief(resolver, word)["blot"] > 0.8


def test_the_label_follows_the_names_and_other_resolvers_need_training():
    assert stored().label == stored().label != stored(aliases={}).label
    with pytest.raises(InputError, match="Train one"):
        stored(resolver="wac")


@pytest.mark.parametrize(
    ("aliases", "first", "answer"),
    [(ALIASES, "the shoe", "the left one"), ({}, "the shoe", "bottom left")],
)
def test_the_game_asks_and_takes_a_place_for_an_answer(aliases, first, answer):
    journal = Journal(None, lambda: 0.0)
    journal.emit(ev.SessionStarted(kind="play", language="en", converses=True))
    journal.emit(ev.InputChosen(source="typed"))
    journal.emit(ev.RoundStarted(round=1, scene=SCENE, target="loafer"))
    learner = Learner({SCENE.family: stored(aliases=aliases).model})
    runner = resolver_round(journal, learner.resolver_for(journal.round))
    runner.command(Type(round=1, text=first, final=True))
    assert journal.round.asking.about == "place"
    runner.command(Type(round=1, text=answer, final=True))
    assert journal.round.outcome == "found"
    learner.catch_up(journal.state)
    assert belief(learner.adapted_resolver(SCENE.family), first)["loafer"] > 0.6
