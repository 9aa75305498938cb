import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pentogame.errors import InputError
from pentogame.game.challenge import Run
from pentogame.session.play.bests import NO_BEST, Best, BestKeeper, bests_path, read_bests
from pentogame.session.play.profiles import ProfileKeeper, forget_player, list_players
from tests.support.paths import SAMPLES


def test_the_sample_opens_with_every_key():
    path = SAMPLES / "bests-1.json"
    assert read_bests(path).model_dump() == json.loads(path.read_text(encoding="utf-8"))


def test_each_figure_keeps_its_highest_by_player_board_and_way():
    BestKeeper().record("Ann", "tangram", "typed", Run(points=900, finds=7, longest_streak=2))
    BestKeeper().record(" ann", "tangram", "typed", Run(points=500, finds=5, longest_streak=5))
    bests = BestKeeper().bests_of("ANN")
    assert bests.on("tangram", "typed") == Best(points=900, level=3, streak=5)
    assert bests.on("tangram", "spoken") == bests.on("pentomino", "typed") == NO_BEST
    assert not BestKeeper().bests_of("Bo").boards


def test_a_guests_bests_last_for_the_sitting():
    sitting = BestKeeper()
    sitting.record(None, "tangram", "typed", Run(points=70))
    assert sitting.bests_of(None).on("tangram", "typed").points == 70
    assert not BestKeeper().bests_of(None).boards and not list_players()


def test_games_at_once_lose_nothing_of_each_other():
    def play(number):
        BestKeeper().record("Ann", f"board {number}", "typed", Run(points=10))

    with ThreadPoolExecutor(4) as games:
        list(games.map(play, range(8)))
    assert len(BestKeeper().bests_of("Ann").boards) == 8


def test_bests_are_no_profile_but_their_player_can_be_chosen_and_forgotten():
    BestKeeper().record("Ann", "tangram", "typed", Run(points=70))
    assert list_players() == ["Ann"]
    assert ProfileKeeper("Ann", "en", "tangram").known == []
    forget_player("Ann")
    assert not BestKeeper().bests_of("Ann").boards


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": 1, "play', "damaged"), ("", "damaged"), ('{"format": 2}', "Update pentogame")],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(text, cause):
    path = bests_path("Ann")
    path.parent.mkdir(parents=True)
    path.write_text(text)
    with pytest.raises(InputError, match=f"bests.json.*{cause}"):
        BestKeeper().record("Ann", "tangram", "typed", Run(points=70))
    assert path.read_text() == text
