"""The live game, `resolve` and what-if share their speech path. The speech is synthetic."""

import json
from dataclasses import asdict

import numpy as np
import pytest
import soundfile

from pentogame.describe.stored import load_vocabulary
from pentogame.game.state import state_after
from pentogame.records.log import read_log
from pentogame.resolve.stored import load_model
from pentogame.session.play.setup import GameSetup
from pentogame.session.replay.what_if.run import Choices, what_if
from pentogame.words.tokens import spoken
from tests.support.command import pentogame
from tests.support.connected import Connected
from tests.support.virtual_microphone import wait_until
from tests.support.voices import RATE, save, say, silence


def beliefs(played):
    """From the last word on, since each path hears more or less of the silence after it."""
    return [step.belief for step in played.steps[len(played.player_tokens) - 1 :]]


def final_words(played):
    return [step.token.text for step in played.steps if step.final]


def test_the_same_sound_gives_all_three_the_same_words_and_beliefs(tmp_path, monkeypatch):
    monkeypatch.setattr("pentogame.speech.recognition.HOPELESS_LAG_SECONDS", 600)
    # With seed 13 the first target is green, and near the bottom.
    first = say(0.3, "the big dragon", 0.5, "the green zigzag near the bottom")
    second = say("the dragon, no, the red piece")
    sound = save(tmp_path / "talk.wav", np.concatenate([first, silence(4), second, silence(0.25)]))
    game = Connected(GameSetup(seed=13, rounds=2, input=sound, out=tmp_path / "games"))
    game.start()
    try:
        wait_until(lambda: game.state.notice, "the file's end", 120)
        wait_until(lambda: "red" in final_words(game.state.round), "the last words", 60)
    finally:
        game.close()
    log = read_log(game.folder)
    live = log.state.rounds
    assert len(live) == 2 and "dragon" in live[0].tokens and "red" in live[1].tokens

    result = what_if(log, Choices(engine="moonshine"))
    again = [state_after(result.events[played.number]).round for played in live]

    samples, _ = soundfile.read(sound, dtype="float32")
    cut = len(first) + 2 * RATE
    cut -= cut % 512  # so that the pause detector's frames fall alike
    lines = [
        {
            "id": played.number,
            "speaker": "ann",
            "board": "pentomino",
            "target": played.target,
            "audio": str(save(tmp_path / f"{played.number}.wav", part)),
            "pieces": [
                {key: value for key, value in asdict(piece).items() if value is not None}
                for piece in played.scene.pieces
            ],
        }
        for played, part in zip(
            live, (samples[: len(first) + RATE // 4], samples[cut:]), strict=True
        )
    ]
    (tmp_path / "rounds.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    answers = map(json.loads, pentogame("resolve", tmp_path / "rounds.jsonl").out.splitlines())

    for played, heard_again, answer in zip(live, again, answers, strict=True):
        assert heard_again.player_tokens == played.player_tokens
        assert beliefs(heard_again)[0] == beliefs(played)[0]
        assert answer["heard"].split() == spoken(played.tokens)
        resolved = list(answer["probabilities"].values())
        assert any(resolved == pytest.approx(belief, rel=1e-3) for belief in beliefs(played))


def test_a_model_is_loaded_once_however_many_parts_use_it():
    assert load_vocabulary("tangram").model is load_model("default", "tangram").model
