"""What the computer says in its turn, with the shipped models."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.describe.describer import Describer
from pentogame.describe.grammar import grammar_of
from pentogame.describe.phrasing import Chunk, Phrasing
from pentogame.describe.stored import load_vocabulary
from pentogame.describe.vocabulary import Vocabulary
from pentogame.resolve.examples import Example
from pentogame.scene.boards import BOARDS
from pentogame.scene.pieces import Scene
from pentogame.words.tokens import split_words
from tests.support.scenes import SCENE, best_after, shipped

AWKWARD_WORDS = [
    "<sil>",
    *split_words("the a das ein rot red i with mit of not no x zorb oben big"),
]

vocabulary = cache(load_vocabulary)


def describer(*told, language="en", family="pentomino"):
    """One that has heard these pairs of a description and its target."""
    made = Describer(vocabulary(family, language))
    for text, target in told:
        made.learn(Example(SCENE, tuple(split_words(text)), target))
    return made


def said(speaker, target, scene=SCENE):
    return " ".join(speaker.describe(scene, target).first)


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("board", BOARDS)
def test_another_resolver_finds_the_target_and_mentions_get_shorter(board, language):
    family, rounds = BOARDS[board].family, []
    listener = shipped("wac", family, language).resolver(adapt=False)
    for seed in range(3):
        scene, speaker = (
            BOARDS[board].deal(Random(seed)),
            describer(language=language, family=family),
        )
        for target in scene.ids:
            first, second = said(speaker, target, scene), said(speaker, target, scene)
            assert len(second.split()) < len(first.split()) <= 10
            rounds += [best_after(listener, text, scene) == target for text in (first, second)]
    assert sum(rounds) / len(rounds) >= 0.9


def test_it_says_the_plain_thing_with_endings_and_capitals():
    assert said(describer(), "blue-T") == "the blue T"
    german = describer(language="de")
    assert [said(german, "red-X") for _ in range(2)] == ["das rote Kreuz", "rotes Kreuz"]


def test_twins_are_told_apart_by_their_places():
    twin = replace(SCENE.piece("red-X"), id="twin", x=0.9, y=0.7)
    scene = Scene("pentomino", (*SCENE.pieces, twin))
    for target in ("red-X", "twin"):
        assert (
            best_after(shipped("wac").resolver(), said(describer(), target, scene), scene) == target
        )


def test_a_colour_that_all_pieces_have_goes_unsaid():
    scene = Scene("pentomino", tuple(replace(p, color="#e02424") for p in SCENE.pieces))
    description = describer().describe(scene, "grey-W")
    assert "red" not in [
        *description.first,
        *(w for more in iter(description.more, ()) for w in more),
    ]


@pytest.mark.parametrize(
    ("language", "told", "answer"),
    [
        ("en", "the spaceship", "the spaceship"),
        ("en", "spaceship at the top right", "the spaceship"),
        ("en", "um the grey one that looks like a spaceship please", "the spaceship"),
        ("en", "the cross no sorry the spaceship", "the spaceship"),
        ("en", "the grey W, I call it the spaceship", "the spaceship"),
        ("en", "sunbather sitting", "the sitting sunbather"),
        ("en", "the spaceship tilted sideways", "the spaceship"),
        ("en", "the zorblat holding a cup", "the zorblat"),
        ("en", "the spaceship on top straight line on left", "the spaceship"),
        ("en", "the zorblat next to the blue cross", "the zorblat"),
        ("de", "nimm das Raumschiff bitte", "das Raumschiff"),
        ("de", "ein fliegender Teppich", "der graue fliegende Teppich"),
    ],
)
def test_one_use_of_a_name_is_enough(language, told, answer):
    speaker = describer((told, "grey-W"), language=language)
    assert said(speaker, "grey-W") == answer
    assert answer.split()[-1] not in said(speaker, "pink-V")
    speaker.forget()
    assert answer.split()[-1] not in said(speaker, "grey-W")


def test_the_latest_name_and_the_players_colour_word_win():
    speaker = describer(
        ("the spaceship", "grey-W"), ("the dragon", "grey-W"), ("the crimson one", "red-X")
    )
    assert said(speaker, "grey-W").endswith("dragon")
    assert said(speaker, "red-X") == "the crimson cross"


@pytest.mark.parametrize("told", ["not the spaceship", "left of the spaceship", "the pink cross"])
def test_what_was_denied_a_landmark_or_a_slip_is_not_taken_up(told):
    assert said(describer((told, "blue-T")), "blue-T") == "the blue T"


def test_a_recognisers_spelling_of_a_letter_is_not_said_back():
    assert said(describer(("the blue tea", "blue-T")), "blue-T") == "the blue T"
    assert said(describer(("the green boot", "green-L")), "green-L").endswith("boot")


def test_after_a_wrong_pick_it_says_what_tells_the_two_apart():
    speaker = describer(("the spaceship", "grey-W"))
    description = speaker.describe(SCENE, "grey-W")
    pair = Scene("pentomino", (SCENE.piece("green-I"), SCENE.piece("grey-W")))
    assert (
        best_after(shipped("wac").resolver(), " ".join(description.more(["green-I"])), pair)
        == "grey-W"
    )
    rest = list(iter(description.more, ()))
    assert 2 <= len(rest) == len(set(rest)) <= 6


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sampled_from(["en", "de"]),
    st.lists(st.sampled_from(AWKWARD_WORDS)),
    st.sampled_from(SCENE.ids),
)
def test_whatever_the_player_said_it_has_words_and_comes_to_an_end(language, tokens, target):
    speaker = describer(language=language)
    speaker.learn(Example(SCENE, tuple(tokens), target))
    for _ in range(3):
        description = speaker.describe(SCENE, target)
        for words in (description.first, *iter(description.more, ())):
            assert words and all(split_words(word) for word in words)


@pytest.mark.parametrize(
    ("name", "likeness"),
    [
        ("l", "an L"),
        ("u", "a U"),
        ("ice skater", "an ice skater"),
        ("stairs", "stairs"),
        ("plus", "a plus"),
    ],
)
def test_english_articles_fit_the_name(name, likeness):
    assert (
        " ".join(grammar_of("en").likeness("the", tuple(name.split()))) == f"looks like {likeness}"
    )


@pytest.mark.parametrize(
    "phrase", ["in der oberen linken Ecke", "mit zwei Rauten übereinander", "oben am Rand"]
)
def test_german_nouns_get_their_capitals(phrase):
    assert " ".join(grammar_of("de").written(phrase.lower().split())) == phrase


@pytest.mark.parametrize("language", ["en", "de"])
def test_each_of_three_alike_gets_a_place(language):
    places = [(0.19, 0.35), (0.66, 0.17), (0.17, 0.6)]
    cross = SCENE.piece("red-X")
    alike = [replace(cross, id=f"x{x}", x=x, y=y) for x, y in places]
    scene = Scene("pentomino", (*alike, SCENE.piece("blue-T")))
    for piece in alike:
        description = describer(language=language).describe(scene, piece.id)
        assert description.said[-1].role in ("place", "landmark")


def test_a_dark_piece_of_another_hue_is_not_dark_lavender():
    english = vocabulary("pentomino", "en")
    dull = replace(SCENE.piece("red-X"), id="dull", color="#52674c")
    features = english.model.background.space.of(Scene("pentomino", (dull, *SCENE.pieces)))
    colours = english.repertoire.about(features, 0)["colour"]
    assert not any("lavender" in part.words for part in colours)


def test_a_repeated_word_is_said_back_once():
    assert said(describer(("the spaceship spaceship", "grey-W")), "grey-W") == "the spaceship"


def test_scraps_of_dialogue_in_a_models_phrases_are_never_said():
    scraps = [("name", "zwar ganz ganz"), ("colour", "rot-"), ("place", "links das untere")]
    scraps += [("name", "treppe runter"), ("name", "einzige kreuz"), ("name", "zickzack mann")]
    chunks = [
        Chunk(role=role, words=words.split(), currency=1)
        for role, words in [*scraps, ("name", "kreuz")]
    ]
    made = Vocabulary(vocabulary("pentomino", "de").model, Phrasing(chunks=chunks), "de")
    assert [chunk.words for chunk in made.repertoire.chunks] == [("kreuz",)]


def test_only_well_formed_places_are_said():
    good = ["in the top left corner", "at the bottom", "left of the centre"]
    bad = ["in the corner top left", "on left", "at right angles", "in the middle of the left"]
    chunks = [Chunk(role="place", words=place.split(), currency=1) for place in good + bad]
    made = Vocabulary(vocabulary("pentomino", "en").model, Phrasing(chunks=chunks), "en")
    assert [" ".join(chunk.words) for chunk in made.repertoire.chunks] == good


@pytest.mark.parametrize(
    ("language", "told", "names"),
    [
        ("en", "ice skating", ["the ice skating one"]),
        ("en", "a trapezoid head", ["the one with the trapezoid head"]),
        ("en", "leg straight out behind", []),
        ("en", "holding a bowl", []),
        ("en", "almost kneeling", []),
        ("de", "nimm den Hasen", ["der Hase"]),
        ("de", "das ro-", []),
    ],
)
def test_a_players_words_are_said_back_as_a_noun_phrase_or_not_at_all(language, told, names):
    known = vocabulary("tangram", language)
    parts = [part for part in known.own_words.parts(told.lower().split()) if part.role == "name"]
    assert [" ".join(known.wording.opening((part,), "brief")) for part in parts[:1]] == names


def test_it_keeps_to_its_word_for_a_colour():
    scene = BOARDS["tangram"].deal(Random(0))
    speaker = describer(language="de", family="tangram")
    for target in scene.ids:
        parts = [part for _ in range(3) for part in speaker.describe(scene, target).said]
        assert len({part.words for part in parts if part.role == "colour"}) <= 1
