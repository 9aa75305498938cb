"""The Bayesian filter, on a case small enough to work out by formula."""

from dataclasses import replace

import pytest

from pentogame.resolve.bayes.model import BayesModel
from pentogame.resolve.bayes.resolver import bigrams_of
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Piece, Scene
from tests.support.made_up import made_up_rounds
from tests.support.scenes import best_after

PAIR = Scene("pentomino", tuple(Piece(s, s, "#000000", 0.5, 0.5) for s in "XF"), placed=False)


def trained(*said, **options):
    return BayesModel.fit([Example(PAIR, t.split(), piece) for piece, t in said], "en", **options)


def belief(resolver, text, scene=PAIR, **options):
    resolver.begin(scene, **options)
    for token in text.split():
        resolver.add(token)
    return resolver.belief


MODEL = trained(("X", "the cross"), ("X", "the cross"), ("F", "the bird"))

# Witten-Bell over <s>, the, cross and bird. X has 4 tokens of 2 types, and F has 2 of 2.
THE_X, CROSS_X = (2 + 2 / 4) / (4 + 2), (2 + 2 / 4) / (4 + 2)
THE_F, CROSS_F = (1 + 2 / 4) / (2 + 2), (0 + 2 / 4) / (2 + 2)
# Each context was followed by one type: twice for X, and once for F.
AFTER_THE = (2 + THE_X) / 3, (1 + THE_F) / 2
AFTER_CROSS = AFTER_THE[0] * (2 + CROSS_X) / 3, AFTER_THE[1] * (0 + CROSS_F) / 2


@pytest.mark.parametrize(
    ("text", "likelihoods"),
    [
        ("", (1, 1)),
        ("the", AFTER_THE),
        ("the cross", AFTER_CROSS),
        ("unheard cross", (CROSS_X, CROSS_F)),
    ],
)
@pytest.mark.parametrize("prior", [1, 9])
def test_the_belief_is_the_prior_times_the_likelihoods(text, likelihoods, prior):
    expected = likelihoods[0] / (likelihoods[0] + prior * likelihoods[1])
    assert belief(MODEL.resolver(prior={"F": prior}), text)["X"] == pytest.approx(expected)
    assert belief(MODEL.resolver(), text, prior={"F": prior})["X"] == pytest.approx(expected)


def test_each_language_model_is_a_distribution():
    bigrams = BayesModel.fit(made_up_rounds(), "en").bigrams
    for last in [*bigrams.words, "unheard"]:
        assert sum(bigrams.likelihoods(last, word) for word in bigrams.words) == pytest.approx(1)


def test_a_prior_of_zero_rules_a_piece_out_for_that_round_only():
    resolver = MODEL.resolver()
    assert belief(resolver, "the cross", prior={"X": 0}) == {"X": 0, "F": 1}
    assert belief(resolver, "the cross")["X"] > 0.9


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        ({"X": -1}, "from 0 up"),
        ({"X": float("nan")}, "from 0 up"),
        ({"X": 0, "F": 0}, "every piece"),
        ({"Q": 1}, "not among the pieces"),
    ],
)
def test_an_impossible_prior_is_refused(prior, cause):
    with pytest.raises(ValueError, match=cause):
        MODEL.resolver().begin(PAIR, prior)


def test_silences_and_fillers_are_numbered_within_their_run():
    tokens = ["the", "<sil>", "<sil>", "uh", "um", "<sil>", "bird"]
    observed = " ".join(word for _, word in bigrams_of(tokens, hesitations=True))
    assert observed == "the <sil-1> <sil-2> <filler-1> <filler-2> <sil-1> bird"
    assert list(bigrams_of(tokens, hesitations=False)) == [("<s>", "the"), ("the", "bird")]


HESITANT = (("X", "the cross"), ("F", "the <sil> <sil> uh bird"))


def test_a_hesitation_points_to_the_piece_that_is_hard_to_name():
    resolver = trained(*HESITANT).resolver()
    shares = [belief(resolver, text)["F"] for text in ("the", "the <sil>", "the <sil> <sil>")]
    assert shares[0] < 0.5 < shares[1] < shares[2]


def test_without_hesitations_the_belief_stands_still_at_them():
    resolver = trained(*HESITANT, hesitations=False).resolver()
    assert belief(resolver, "the <sil> uh") == belief(resolver, "the")
    assert belief(resolver, "the <sil> uh bird") == belief(resolver, "the bird")


def test_colour_and_place_count_unless_only_the_shape_is_asked_for():
    looks = {"left": ("#e02424", 0.1), "right": ("#e02424", 0.9), "blue": ("#1f4fe0", 0.5)}
    crosses = Scene("pentomino", tuple(Piece(id, "X", *look, 0.5) for id, look in looks.items()))
    resolver = BayesModel.fit(made_up_rounds(), "en").resolver()
    assert best_after(resolver, "the blue cross", crosses) == "blue"
    assert best_after(resolver, "the red cross on the left", crosses) == "left"
    assert best_after(resolver, "the red cross on the right", crosses) == "right"
    blind = BayesModel.fit(made_up_rounds(), "en", shape_only=True).resolver()
    assert len(set(belief(blind, "the blue cross", crosses).values())) == 1


def test_a_camera_guess_mixes_the_shapes_likelihoods():
    unsure = replace(PAIR.pieces[1], shape_guess={"X": 0.25, "F": 0.75})
    found = belief(MODEL.resolver(), "the cross", replace(PAIR, pieces=(PAIR.pieces[0], unsure)))
    cross, bird = AFTER_CROSS
    assert found["X"] == pytest.approx(cross / (cross + 0.25 * cross + 0.75 * bird))


def test_a_tangram_is_not_the_pentomino_of_the_same_letter():
    assert belief(MODEL.resolver(), "the bird", replace(PAIR, family="tangram"))["F"] == 0.5
