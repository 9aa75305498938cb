"""Sessions whose recordings hold synthetic speech, and whose live words are partly wrong."""

import numpy as np
import pytest

from pentogame.game import events as ev
from pentogame.records.corrections.layers import with_newest_layer
from pentogame.records.log import read_log, write_log
from pentogame.speech.second_pass.models import runnable_model
from pentogame.words.tokens import spread_over
from tests.support import voices
from tests.support.played import SCENE

pytest.importorskip("pocketsphinx", reason="needs the extra `transcribe`")

ROUND_SECONDS = 5
SPEECH_AFTER = 1.0
DESCRIPTIONS = (
    ("the green one in the corner", "the green one in the corner"),
    ("take the yellow piece on the left", "take the yellow peace on left"),
    ("the small house near the bottom", "the small house near the bottom"),
)


@pytest.fixture(scope="session")
def whisper(tmp_path_factory):
    """The folder of Whisper's smallest model, converted once for all tests."""
    weights = voices.WHISPER_MODEL / "model.safetensors"
    voices.require(weights.exists(), "Whisper: run .ci/fetch-test-models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PENTOGAME_HOME", str(tmp_path_factory.mktemp("whisper")))
        patch.setenv("OMP_NUM_THREADS", "1")
        converted = runnable_model(str(voices.WHISPER_MODEL), lambda activity, share: None)
    return converted.rename(converted.with_name("tiny"))


def spoken_session(
    folder, descriptions=DESCRIPTIONS, *, more=(), also_said=(), pair=False, crosstalk=0.0
):
    """Each description is what was said and what was heard live. Partners take turns.

    `more` are further events, and `also_said` further sound as a time and a text.
    `crosstalk` is how much of the second person's voice reaches the first one's microphone.
    """
    people = ("speaker", "listener") if pair else ("speaker",)
    seconds = ROUND_SECONDS * len(descriptions)
    sounds = {by: voices.noise(seconds, 0.0005) for by in people}
    study = ev.StudyInfo(name="pilot", sha256="0", list=1)
    second = "P02" if pair else None
    events = [
        ev.SessionStarted(
            kind="study", language="en", speaker="P01", second_speaker=second, study=study
        ),
        ev.Consented(research=True, share_audio=True),
        *(ev.AudioStarted(file=f"{by}.wav", start=0, by=by) for by in people),
    ]

    def put(by, time, text):
        clip = voices.say(text)
        first = round(time * voices.RATE)
        sounds[by][first : first + len(clip)] += clip
        return time + len(clip) / voices.RATE

    for number, (said, heard) in enumerate(descriptions, 1):
        by = people[(number - 1) % len(people)]
        begun = (number - 1) * ROUND_SECONDS
        trial = ev.Trial(number=number, condition="c", listener="partner" if pair else "wizard")
        describer = "player" if by == "speaker" else "partner"
        events.append(
            ev.RoundStarted(
                t=begun, round=number, scene=SCENE, target="p1", trial=trial, describer=describer
            )
        )
        end = put(by, begun + SPEECH_AFTER, said)
        for token in spread_over(heard.split(), begun + SPEECH_AFTER, end):
            events.append(ev.TokenAdded(t=end, round=number, token=token, by=by))
            events.append(ev.TokensCommitted(t=end, round=number, tokens=(token,), by=by))
        events.append(ev.RoundEnded(t=begun + 4, round=number, outcome="skipped"))
    for time, text in also_said:
        put("speaker", time, text)
    if crosstalk:
        sounds["speaker"] += crosstalk * np.roll(sounds["listener"], voices.RATE // 20)
    folder.mkdir(parents=True)
    ended = ev.SessionEnded(t=seconds)
    write_log(folder, sorted([*events, *more, ended], key=lambda event: event.t))
    for by, sound in sounds.items():
        voices.save(folder / f"{by}.wav", np.clip(sound, -1, 1))
    return folder


def best_rounds(folder):
    return with_newest_layer(read_log(folder)).state.rounds


def best_texts(folder):
    return [" ".join(played.tokens) for played in best_rounds(folder)]
