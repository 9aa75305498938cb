"""The game on its own thread, with real files."""

import shutil

import pytest

from pentogame.records.log import read_log
from pentogame.session import commands
from pentogame.session.play.profiles import forget_player, list_players, profile_path, read_profile
from pentogame.session.play.setup import GameSetup
from tests.support.connected import Connected
from tests.support.paths import SAMPLES
from tests.support.scenes import plain_description
from tests.support.virtual_microphone import wait_until


@pytest.fixture
def start(tmp_path):
    games = []

    def start(**choices):
        setup = GameSetup(**{"input": "typed", "seed": 4, "out": tmp_path / "out"} | choices)
        games.append(game := Connected(setup))
        game.start()
        wait_until(lambda: game.state.round or game.failure, "the first round")
        return game

    yield start
    for game in games:
        game.close()


def name_first_target(game, name):
    first = game.state.round
    text = f"{plain_description(first.scene.piece(first.target))} {name}"
    game.send(commands.Type(round=1, text=text, final=True))
    wait_until(lambda: game.state.round.outcome, "the pick")
    game.close()


def test_a_named_players_words_come_back_until_forgotten(start):
    name_first_target(start(player="../Zoë <b>"), "gizmo")
    assert list_players() == ["../Zoë <b>"]
    assert not start(player="someone else").learnt and not start().learnt

    again = start(player="../ZOË <b>")
    assert "gizmo" in [word.word for word in again.learnt]
    again.send(commands.Type(round=1, text="gizmo", final=True))
    wait_until(lambda: again.state.round.first_try, "the nickname to be understood")
    assert (again.folder / "player.json").exists()

    again.close()
    forget_player("../zoë <b>")
    assert list_players() == [] and not start(player="../Zoë <b>").learnt


def test_two_open_games_keep_each_others_words_and_forgetting(start):
    name_first_target(start(player="ann"), "oldword")
    first, second = start(player="ann"), start(player="ann", seed=5)
    first.send(commands.Forget(word="oldword"))
    name_first_target(first, "gizmo")
    name_first_target(second, "sprocket")
    rounds = read_profile(profile_path("ann", "en", "pentomino")).rounds
    assert [example.tokens[-1] for example in rounds[1:]] == ["gizmo", "sprocket"]
    assert "oldword" not in rounds[0].tokens


def test_a_profile_of_format_1_opens(start):
    path = profile_path("sample", "en", "pentomino")
    path.parent.mkdir(parents=True)
    shutil.copy(SAMPLES / "profile-1.json", path)
    assert "gizmo" in [word.word for word in start(player="sample").learnt]


def test_a_damaged_profile_is_reported_and_left_alone(start):
    path = profile_path("sample", "en", "pentomino")
    path.parent.mkdir(parents=True)
    path.write_text('{"format": 1, "player": "sample", "rounds": [{')
    game = start(player="sample")
    assert str(path) in game.state.notice.message
    name_first_target(game, "gizmo")
    assert path.read_text().endswith("[{")


def test_without_a_speech_model_it_says_why_and_takes_typing(start, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("VOSK_MODEL_PATH", raising=False)
    game = start(input="mic", language="de")
    assert game.state.input.source == "typed"
    assert "models install" in game.state.notice.message


def test_two_games_never_share_a_folder_and_closing_ends_the_log(start):
    first, second = start(), start()
    first.close()
    assert first.folder != second.folder
    log = read_log(first.folder)
    assert log.state.round.outcome == "interrupted" and not log.state.end.completed
    assert log.header.seed == 4 and log.header.model.startswith("en-pentomino ")


def test_a_place_that_cannot_hold_recordings_is_named(start, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot record there" in start(out=tmp_path / "file" / "below").failure
