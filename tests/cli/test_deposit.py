"""Private words and deposits. Secrets are planted, and every byte of the output is searched."""

import struct
import wave
from dataclasses import replace

import numpy as np
import pytest

from pentogame.game import events as ev
from pentogame.records.corrections.layers import LayerToken, newest_layer, session_key
from pentogame.records.examples import speaker_of
from pentogame.records.ledger import products
from pentogame.records.log import read_log, write_log
from pentogame.words.tokens import PRIVATE, Token, spread_over
from tests.records.corpora.test_refbank import written
from tests.support.command import pentogame, refusal
from tests.support.pairs import Pair, write_pair_study
from tests.support.played import SCENE, session
from tests.support.recorded import Praat, add_layer, exported, recorded, table
from tests.support.studies import write_study

RATE = 16_000
FORMS = ["csv", "refbank", "textgrid", "eaf"]
PRIVATE_WORDS = ["gwendolyn", "gwendo", "wendolin", "quendolyn", "answersecret"]
"""As the live pass heard it, took it back, and as an earlier layer and an answer have it."""
IDENTIFYING = [
    *("ZX81", "ZX80", "foldersecret", "micsecret", "notesecret", "flagsecret", "freesecret"),
    *("blocksecret", "typedsecret", "noticesecret", "pathsecret", "wavsecret", "headersecret"),
    *("2031", "987654321"),
]


def said(number, *tokens, by="speaker"):
    for token in tokens:
        yield ev.TokenAdded(t=token.end, round=number, token=token, by=by)
        yield ev.TokensCommitted(t=token.end, round=number, tokens=(token,), by=by)


def hum(path, seconds):
    """A recording with no zero in it, and a tag such as recorders write."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.full(seconds * RATE, 1000, "<i2").tobytes())
    content = path.read_bytes() + struct.pack("<4sI10s", b"LIST", 10, b"wavsecret")
    path.write_bytes(content[:4] + struct.pack("<I", len(content) - 8) + content[8:])


def audible(path):
    """The stretches of the file that are not zeros, in seconds."""
    with wave.open(str(path)) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), "<i2") != 0
    edges = np.flatnonzero(np.diff(sound, prepend=False, append=False)) / RATE
    return edges.round(2).reshape(-1, 2).tolist()


def found_in(folder, secrets):
    content = b"".join(path.name.encode() + path.read_bytes() for path in folder.iterdir()).lower()
    return [secret for secret in secrets if secret.lower().encode() in content]


def planted(parent, share=True):
    folder = parent / "foldersecret"
    write_study(folder)
    study = ev.StudyInfo(name="pilot", sha256="0", list=7, replaces="ZX80")
    trial = ev.Trial(number=1, condition="talk", listener="resolver", questions=True, block=1)
    stimulus = ev.Stimulus(sound="/home/pathsecret/cross.wav")
    header = {"speaker": "ZX81", "started": "2031-03-04T10:00:00+01:00", "seed": 987654321}
    events = [
        ev.SessionStarted(kind="study", language="en", study=study, note="headersecret", **header),
        ev.Consented(research=True, share_audio=share),
        ev.InputChosen(t=1, source="mic", name="micsecret", recogniser="Vosk 1 (small)"),
        ev.AudioStarted(t=1, file="audio.wav", start=1),
        ev.RoundStarted(t=3, round=1, scene=SCENE, target="p1", trial=trial),
        *said(1, *spread_over(["like"], 3.2, 3.4)),
        ev.TokenAdded(t=3.5, round=1, token=Token("gwendo", 3.4, 3.5, True)),
        ev.TokenRevoked(t=3.6, round=1, text="gwendo"),
        *said(1, Token("gwendolyn", 3.4, 3.7, True)),
        ev.BeliefChanged(t=3.7, round=1, probabilities=(0.75, 0.25)),
        *said(1, Token("cross", 3.7, 5, True)),
        ev.Understood(t=5, round=1, act="aside", words=("like", "gwendolyn", "cross")),
        ev.Asked(t=5.1, round=1, piece="p1", text="Your Gwendolyn's cross?"),
        ev.PromptStarted(t=5.1, text="Your Gwendolyn's cross?", voice="espeak"),
        ev.PromptEnded(t=5.2),
        ev.Answered(t=5.5, round=1, answer="yes", heard="yes answersecret"),
        ev.Paused(t=5.6),
        ev.Resumed(t=5.8),
        ev.Picked(t=6, round=1, piece="p1"),
        ev.RoundEnded(t=6, round=1, outcome="found"),
        ev.Flagged(t=6, round=1, reason="flagsecret"),
        ev.Noted(t=6, text="notesecret, says Gwendolyn"),
        ev.Notice(t=6, kind="device", message="noticesecret"),
        ev.PromptStarted(t=6.2, text="typedsecret"),
        ev.PromptStarted(t=6.4, text="Which one?"),
        ev.Restarted(t=7, started="2031-03-05T10:00:00+01:00", program="0"),
        ev.RoundStarted(t=8, round=2, scene=SCENE, target="p1", describer="computer"),
        *said(2, Token("The", 8.1, 8.2), Token("Gwendolyn", 8.2, 8.4), by="computer"),
        ev.RoundEnded(t=10, round=2, outcome="found"),
        ev.RoundStarted(
            t=11,
            round=3,
            scene=SCENE,
            target="p2",
            describer="computer",
            trial=ev.Trial(number=3, condition="hear", stimulus=stimulus),
        ),
        ev.RoundEnded(t=11.5, round=3, outcome="timeout"),
        ev.QuestionAnswered(t=12, question="understood", answer="Yes"),
        ev.QuestionAnswered(t=12, question="remarks", answer="freesecret"),
        ev.QuestionAnswered(t=12, question="mood", answer="blocksecret", block=1),
    ]
    write_log(folder, events)
    hum(folder / "audio.wav", 12)
    for name, machine in (("wendolin", "/home/pathsecret/big-model"), ("quendolyn", None)):
        words = [Token("like", 3.2, 3.4), Token(name, 4, 4.5), Token("cross", 4.7, 5)]
        add_layer(folder, {1: words}, machine)
    words[1] = Token(PRIVATE, 4, 4.5)
    add_layer(folder, {1: words}, "/home/pathsecret/big-model")
    return folder


@pytest.mark.parametrize("words", ["raw", "corrected"])
@pytest.mark.parametrize("form", FORMS)
def test_no_byte_of_a_deposit_holds_a_secret(tmp_path, form, words):
    folder = planted(tmp_path / "s")
    log = read_log(folder)
    keys = [session_key(log), speaker_of(log).rpartition(":")[2], str(tmp_path)]
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    out = exported(folder, tmp_path / "out", form, "--deposit", "--words", words)
    assert found_in(out, [*PRIVATE_WORDS, *IDENTIFYING, *keys]) == []
    assert found_in(out, ["like", PRIVATE, "pilot"]) == ["like", PRIVATE, "pilot"]
    assert before == {path: path.read_bytes() for path in before}
    assert products()[0].speakers == [speaker_of(log)], "a withdrawal still names it"


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_export_loses_the_private_words_and_nothing_else(tmp_path, form):
    out = exported(planted(tmp_path / "s"), tmp_path / "out", form)
    assert found_in(out, PRIVATE_WORDS) == []
    assert found_in(out, ["flagsecret"])
    if form == "csv":
        assert list(table(out, "rounds").text[:2]) == [f"like {PRIVATE} cross", f"The {PRIVATE}"]
        assert table(out, "notes").note[0] == f"notesecret, says {PRIVATE}"
        assert audible(out / "foldersecret.wav") == [[0, 2.9], [3.6, 4.1], [4.5, 12]]


def test_a_deposit_keeps_the_trials_sound_the_choices_and_the_studys_prompts(tmp_path):
    out = exported(planted(tmp_path / "s"), tmp_path / "out", "csv", "--deposit")
    assert audible(out / "session-001.wav") == [[2, 2.9], [3.6, 4.1], [4.5, 4.6], [4.8, 5]]
    assert table(out, "questionnaire").answer.tolist() == ["Yes"]
    assert table(out, "prompts").text.tolist()[1:] == ["[withheld]", "Which one?"]
    assert table(out, "rounds").flagged[0]
    sheet = " ".join((out / "DATASHEET.txt").read_text("utf-8").split())
    assert "Condition talk (the resolver picks, the resolver asks questions): 1 round" in sheet
    assert "Agreed to research use and to the sharing of sound: 1 session" in sheet
    assert "session-001: 1 round transcribed by big-model, unchecked; 3 of 3 words" in sheet


def test_only_those_who_agreed_are_heard_and_no_flag_overrides_that(tmp_path):
    planted(tmp_path / "s", share=False)
    recorded(tmp_path / "s" / "declined", research=False)
    command = ("export", tmp_path / "s", "--to", "eaf", "--deposit", "--out", tmp_path / "out")
    assert "--all-audio" in refusal(*command, "--all-audio")
    assert "--all-audio" not in pentogame(*command).out
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == ["DATASHEET.txt", "session-001.eaf"]


def test_new_ids_follow_no_order_and_one_person_keeps_one(tmp_path):
    for number in range(24):
        session(tmp_path / "s" / f"{number}", (f"w{number}", "found"), speaker=f"p{number // 2}")
    orders = []
    for name in "ab":
        rounds = table(exported(tmp_path / "s", tmp_path / name, "csv", "--deposit"), "rounds")
        orders.append([int(text[1:]) for text in rounds.text])
        pairs = {(number // 2, id) for number, id in zip(orders[-1], rounds.speaker, strict=True)}
        assert len(pairs) == rounds.speaker.nunique() == 12
    assert orders[0] != orders[1] and sorted(orders[0]) not in orders


def test_a_corpus_loses_its_dates_ids_and_ages(tmp_path):
    source = written(tmp_path / "source", "trials", ",2\n", ",gamesecret\n")
    (source / "players.csv").write_text("age,gender,player_id\n77,gendersecret,2\n")
    pentogame("import", "refbank", source, "--out", tmp_path / "s")
    secrets = ["1500000000000", "gamesecret", "gendersecret"]
    assert found_in(exported(tmp_path / "s", tmp_path / "own", "refbank"), secrets) == secrets
    assert (
        found_in(exported(tmp_path / "s", tmp_path / "out", "refbank", "--deposit"), secrets) == []
    )


def test_brackets_in_praat_mark_a_word_and_the_mark_survives_the_next_correction(tmp_path):
    folder = recorded(tmp_path / "P01")
    hum(folder / "audio.wav", 6)
    grid = Praat(exported(folder, tmp_path / "work") / "P01.TextGrid")
    pentogame("correct", folder, grid.type(1.8, "[name]").save())
    grid = Praat(exported(folder, tmp_path / "more") / "P01.TextGrid")
    assert pentogame("correct", folder, grid.type(1.6, "a").save()).status == 0
    out = exported(folder, tmp_path / "out", "csv")
    assert table(out, "rounds").text[0] == f"a {PRIVATE} cross"
    assert audible(out / "P01.wav") == [[0, 1.6], [2.1, 6]]


def test_brackets_in_praat_may_span_intervals_but_must_close(tmp_path):
    folder = recorded(tmp_path / "P01")
    grid = Praat(exported(folder, tmp_path / "work") / "P01.TextGrid")
    for first, last in (("[the", "cross"), ("the", "cross]"), ("[the", "[cross]")):
        grid.type(1.6, first).type(3, last)
        assert "square bracket" in refusal("correct", folder, grid.save())
    assert pentogame("correct", folder, grid.type(3, "cross] one").save()).status == 0
    text = table(exported(folder, tmp_path / "out", "csv"), "rounds").text[0]
    assert text == f"{PRIVATE} {PRIVATE} {PRIVATE} one"


def test_a_word_with_estimated_times_silences_its_whole_utterance(tmp_path):
    folder = recorded(tmp_path / "P01")
    hum(folder / "audio.wav", 6)
    add_layer(
        folder, {1: [*spread_over(["the", PRIVATE, "one"], 11.5, 12.5), Token("x", 13, 13.2)]}
    )
    assert audible(exported(folder, tmp_path / "out", "csv") / "P01.wav") == [[0, 1.2], [2.8, 6]]


def test_the_same_word_left_unmarked_elsewhere_is_pointed_out(tmp_path):
    folder = session(tmp_path / "s", ("anna cross", "found"), ("x", "found"), ("anna's", "found"))
    add_layer(folder, {1: [Token(PRIVATE), Token("cross")]})
    result = pentogame("export", folder, "--to", "csv", "--deposit", "--out", tmp_path / "out")
    assert "'anna' in round 3" in result.err and "no consent is on record" in result.err


def pair(tmp_path, share_audio=(True, True), **condition):
    """The first person says a name, and the second one's microphone hears it differently."""
    study = write_pair_study(tmp_path, condition, trials={"practice": 0, "main": 2})
    lab = Pair(study, tmp_path / "ZX81+ZX80", ("ZX81", "ZX80")).begin(share_audio)
    (lab.folder / "study.toml").write_bytes(study.read_bytes())
    for person in ("speaker", "listener"):
        lab.journal.emit(ev.AudioStarted(file=f"{person}.wav", start=0, by=person))
        hum(lab.folder / f"{person}.wav", 12)
    lab.say("like O'Gwendolyn")
    if not lab.round.is_chat:
        lab.say("wendolin", start=0.2, by="listener")
    lab.wait(1)
    lab.say("okay", by="listener")
    lab.pick()
    lab.wait(3)
    lab.say("the cross")
    lab.pick()
    lab.wait(3)
    lab.finish()
    heard = []
    for step in read_log(lab.folder).state.rounds[0].steps:
        token = replace(step.token, estimated=False) if step.by == "speaker" else step.token
        token = replace(token, text=PRIVATE) if "gwendolyn" in token.text else token
        heard.append(LayerToken(token=token, t=step.heard_at, by=step.by))
    add_layer(lab.folder, {1: heard})
    return lab.folder


@pytest.mark.parametrize("chat", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_two_partners_lose_both_ids_and_the_word_in_both_microphones(tmp_path, form, chat):
    out = exported(pair(tmp_path, chat=chat), tmp_path / "out", form, "--deposit")
    assert found_in(out, [*PRIVATE_WORDS, "ZX81", "ZX80", "okay"]) == ["okay"]
    if form == "csv":
        assert set(table(out, "words").person) == {"speaker-001", "speaker-002"}
        assert table(out, "questionnaire").answer.tolist() == ["Yes", "No"]
    if form == "csv" and not chat:
        first, second = (audible(path) for path in sorted(out.glob("*.wav")))
        assert first == second and first[0][1] < 0.3 < 1 < first[1][0] < 1.2


def test_one_partners_refusal_keeps_back_both_recordings(tmp_path):
    out = exported(pair(tmp_path, (True, False)), tmp_path / "out", "csv", "--deposit")
    assert not list(out.glob("*.wav"))
    assert "only one to the sharing of sound" in (out / "DATASHEET.txt").read_text("utf-8")


def test_a_file_counts_as_checked_only_if_edited_and_only_for_its_own_person(tmp_path):
    folder = pair(tmp_path)
    work = exported(folder, tmp_path / "work")
    assert "No new layer" in pentogame("correct", folder, work).out, "the export's own marks"
    first, second = sorted(work.glob("*.TextGrid"), key=lambda path: len(path.name))
    grid = Praat(second)
    start, end, _ = grid.intervals("words")[-1]
    assert pentogame("correct", folder, grid.type((start + end) / 2, "blue").save()).status == 0
    log = read_log(folder)
    assert not newest_layer(log).origin(2).checked_whole
    assert pentogame("correct", folder, first, second).status == 0
    assert newest_layer(log).origin(2).checked_whole
