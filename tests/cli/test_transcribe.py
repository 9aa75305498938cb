import json
import shutil

import pytest

from pentogame.game import events as ev
from pentogame.records.corrections.layers import layers_of, newest_layer
from pentogame.records.log import LOG_NAME, read_log
from pentogame.session.replay.correcting import Corrector
from pentogame.session.replay.transcribing import SessionTranscription
from pentogame.speech import packages
from pentogame.speech.second_pass.transcriber import Transcriber
from pentogame.speech.second_pass.utterances import utterances_in
from tests.support.command import pentogame, refusal
from tests.support.played import session
from tests.support.recorded import Praat, exported
from tests.support.spoken_sessions import (  # noqa: F401
    DESCRIPTIONS,
    ROUND_SECONDS,
    SPEECH_AFTER,
    best_rounds,
    best_texts,
    spoken_session,
    whisper,
)
from tests.support.voices import noise, save, say, silence

SAID = [said for said, _ in DESCRIPTIONS]


@pytest.fixture
def transcribe(whisper, monkeypatch):  # noqa: F811
    monkeypatch.setenv("OMP_NUM_THREADS", "1")

    def transcribe(*arguments):
        result = pentogame("transcribe", *arguments, "--model", whisper)
        assert result.status == 0, result
        return result

    return transcribe


def lines_of(result):
    return [json.loads(line) for line in result.out.splitlines()]


def words_of(line):
    return " ".join(word["text"] for word in line["words"])


def test_a_session_gets_a_machine_made_layer_with_measured_times(transcribe, tmp_path):
    prompt = ev.PromptStarted(t=2.8, text="Thanks", sound="thanks.wav"), ev.PromptEnded(t=3.9)
    other_talk = (2.9, "thank you very much"), (9.2, "hello")
    folder = spoken_session(tmp_path / "s", more=prompt, also_said=other_talk)
    log = (folder / LOG_NAME).read_bytes()
    result = transcribe(tmp_path)
    assert "transcribed-1" in result.out and "100%" in result.err
    assert best_texts(folder) == SAID
    for played in best_rounds(folder):
        assert played.steps[0].token.start == pytest.approx(played.started + SPEECH_AFTER, abs=0.05)
        assert not any(step.token.estimated for step in played.steps)
    layer = newest_layer(read_log(folder))
    assert (layer.method(2), layer.origin(2).machine) == ("machine", "tiny")
    again = transcribe(folder, "--language", "de").out
    assert "nothing new" in again and "--again" in again
    assert (layers_of(folder), (folder / LOG_NAME).read_bytes()) == (["transcribed-1"], log)


def test_words_from_replay_and_from_praat_stay_and_get_measured_times(transcribe, tmp_path):
    folder = spoken_session(tmp_path / "s")
    corrector = Corrector(read_log(folder))
    corrector.check(1, "take the [yellow] peace on the left")
    transcribe(folder)
    assert best_texts(folder) == [SAID[0], "take the [private] peace on the left", SAID[2]]
    assert [newest_layer(read_log(folder)).method(n) for n in (1, 2)] == ["machine", "checked"]

    folder = spoken_session(tmp_path / "praat")
    (grid,) = exported(folder, tmp_path / "out").glob("*.TextGrid")
    Praat(grid).type(ROUND_SECONDS + SPEECH_AFTER + 0.05, "make").save()
    assert pentogame("correct", folder, grid).status == 0
    texts = best_texts(folder)
    assert not any(step.token.estimated for played in best_rounds(folder) for step in played.steps)
    assert "No new layer" in pentogame("correct", folder, grid).out
    assert "nothing new" in transcribe(folder, "--again").out
    assert (
        best_texts(folder)[1].split()[:4]
        == texts[1].split()[:4]
        == ["make", "the", "yellow", "peace"]
    )


def test_a_job_that_is_cut_off_goes_on_with_the_rounds_that_are_left(whisper, tmp_path):  # noqa: F811
    texts = SAID * 5  # Whisper tends to skip what it has just heard
    folder = spoken_session(tmp_path / "s", [(text, "x") for text in texts])
    transcriber = Transcriber(str(whisper), lambda activity, share: None, threads=1)

    def cut_off(share):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        SessionTranscription(read_log(folder), "tiny").hear(transcriber, "en", cut_off)
    done = [text for text in best_texts(folder) if text != "x"]
    job = SessionTranscription(read_log(folder), "tiny")
    assert 0 < len(job.to_hear) == len(texts) - len(done) < len(texts)
    job.hear(transcriber, "en", lambda share: None)
    assert best_texts(folder) == texts


def test_each_partner_is_heard_in_their_own_recording_and_not_in_the_others(transcribe, tmp_path):
    folder = spoken_session(tmp_path / "s", pair=True, also_said=[(8.2, "this one")], crosstalk=0.1)
    transcribe(folder)
    steps = best_rounds(folder)[1].steps
    said = {
        by: " ".join(
            step.token.text for step in steps if step.by == by and step.token.text != "<sil>"
        )
        for by in ("speaker", "listener")
    }
    assert said == {"listener": SAID[1], "speaker": "this one"}
    assert {step.by for step in steps if step.token.text == "<sil>"} <= {"listener"}


def test_sound_files_get_a_line_each_in_order_and_silence_no_words(transcribe, tmp_path):
    paths = [
        save(tmp_path / "z.flac", say(0.7, SAID[0], 0.5), rate=44100, channels=2),
        save(tmp_path / "hiss.wav", noise(3)),
        save(tmp_path / "given.wav", say(0.5, "the red cross", 0.5)),
        save(tmp_path / "b.wav", say(0.3, "um", 0.4, SAID[2], 0.5)),
        save(tmp_path / "zeros.wav", silence(2)),
    ]
    (tmp_path / "given.txt").write_text("The bread cross")
    lines = lines_of(transcribe(*paths))
    assert [line["file"] for line in lines] == list(map(str, paths))
    filler, _, rest = words_of(lines[3]).partition(" ")
    assert filler in ("um", "<voice>") and rest == SAID[2]
    assert [words_of(lines[n]) for n in (0, 1, 2, 4)] == [SAID[0], "", "the bread cross", ""]
    starts = [lines[n]["words"][0]["start"] for n in (0, 2, 3)]
    assert starts == pytest.approx([0.7, 0.5, 0.3], abs=0.05)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_given_words_need_no_model_however_they_were_saved(tmp_path, encoding):
    path = save(tmp_path / "a.wav", say(0.5, "the red cross", 0.5))
    (tmp_path / "a.txt").write_bytes("The  RED,\r\n\r\ncross.\r\n".encode(encoding))
    (line,) = lines_of(pentogame("transcribe", path, "--model", "no such model"))
    assert words_of(line) == "the red cross"
    assert all(word.keys() == {"text", "start", "end"} for word in line["words"])


def test_given_words_that_do_not_fit_say_that_their_times_are_estimates(tmp_path):
    path = save(tmp_path / "a.wav", silence(2))
    (tmp_path / "a.txt").write_text("red cross")
    result = pentogame("transcribe", path)
    assert [word["estimated"] for word in lines_of(result)[0]["words"]] == [True, True]
    assert "do not fit" in result.err


def test_bad_input_is_refused_with_its_cause(whisper, tmp_path):  # noqa: F811
    sound = save(tmp_path / "a.wav", silence(1))
    typed = session(tmp_path / "typed", ("the red", "found"))
    (tmp_path / "b.wav").write_text("no sound")
    broken = shutil.copytree(whisper, tmp_path / "broken", ignore=shutil.ignore_patterns("*.bin"))
    (broken / "model.bin").write_bytes(b"")
    for arguments, cause in (
        ([tmp_path / "gone"], "no such file"),
        ([sound, tmp_path / "b.wav"], "b.wav: cannot read it as sound"),
        ([sound, typed], "not both"),
        ([typed], "no description was recorded"),
        ([sound, "--model", tmp_path / "gone"], "no such folder"),
        ([sound, "--model", typed], "lacks config.json"),
        ([sound, "--model", broken], "cannot load"),
        ([sound, "--model", whisper, "--language", "klingon"], "knows no language"),
    ):
        assert cause in refusal("transcribe", *arguments)
    (tmp_path / "a.txt").write_text("word " * 1001)
    assert "1,000 words" in refusal("transcribe", sound)


def test_without_the_extra_the_command_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(packages, "version", lambda package: None)
    message = refusal("transcribe", save(tmp_path / "a.wav", silence(1)))
    assert "[transcribe]" in message and "uv pip install" in message, "pip is missing too"


def test_a_session_that_cannot_be_written_to_is_refused_before_a_model_is_needed(tmp_path):
    folder = spoken_session(tmp_path / "s", DESCRIPTIONS[:1])
    (folder / "corrections").write_text("in the way")
    assert "cannot write" in refusal("transcribe", folder, "--model", tmp_path / "gone")


def test_a_word_that_is_stretched_over_a_skipped_sentence_is_heard_again(whisper):  # noqa: F811
    sounds = [say(0.4, text, 0.4) for text in (SAID[0], "the red one on the left")]
    transcriber = Transcriber(str(whisper), lambda activity, share: None, threads=1)
    hear = transcriber._hear

    def with_a_slip(utterances, language):
        return [SAID[0].split(), ["middle"]] if len(utterances) > 1 else hear(utterances, language)

    transcriber._hear = with_a_slip
    (window,) = transcriber.transcribe(enumerate(utterances_in(s)[0] for s in sounds), "en")
    assert " ".join(token.text for token in window[1][2]).endswith("one on the left")
