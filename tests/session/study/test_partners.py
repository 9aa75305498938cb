"""A study between two people, from its file to what is left after a withdrawal."""

import shutil
import wave
from collections import Counter
from itertools import pairwise

import pytest

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.crosstalk import has_crosstalk
from pentogame.game.state import state_after
from pentogame.records.corrections.layers import layer_tokens, with_newest_layer
from pentogame.records.corrections.next_layer import empty_layer, save_layer
from pentogame.records.examples import read_examples
from pentogame.records.export.sheets import sheets_of
from pentogame.records.log import read_log
from pentogame.session import commands
from pentogame.session.replay.soundtrack import Soundtrack
from pentogame.session.replay.what_if.rehear import Rehearing
from pentogame.speech.engines import choose_engine
from pentogame.study.file.reading import read_study
from pentogame.study.participants.enrolment import enrol, unused_id
from pentogame.study.schedule import schedule
from pentogame.words.tokens import PAUSE
from tests.support.command import pentogame, refusal
from tests.support.pairs import Pair, write_pair_study
from tests.support.voices import LJSPEECH, save, say

PARTNER = {"name": "pair", "listener": "partner"}


def started(tmp_path, condition=None, **study):
    return Pair(write_pair_study(tmp_path, condition, **study), tmp_path / "sessions" / "P01")


def plan_of(tmp_path, condition, **study):
    return schedule(read_study(write_pair_study(tmp_path, condition, **study)).study, 1)


def test_one_refusal_ends_it_and_nobody_consents_twice(tmp_path):
    pair = started(tmp_path)
    pair.leave()
    for _ in range(2):
        pair.by("speaker", commands.Consent(research=True, share_audio=True))
    assert pair.stage == "consent"
    pair.by("listener", commands.Consent(research=False, share_audio=True))
    pair.leave()
    pair.run.stop()
    assert pair.stage == "summary" and not pair.journal.state.end.completed
    assert "1 declined" in pentogame("study", "progress", tmp_path / "study.toml").out


def test_a_kill_between_the_two_consents_keeps_the_first(tmp_path):
    pair = started(tmp_path)
    pair.leave()
    pair.by("listener", commands.Consent(research=True, share_audio=False))
    pair = started(tmp_path)
    pair.leave()
    pair.by("speaker", commands.Consent(research=True, share_audio=True))
    study = pair.journal.state.study
    assert pair.stage == "after-consent" and study.agreed and not study.may_share_audio


def test_each_answers_a_blocks_questions_and_the_study_waits_for_both(tmp_path):
    blocks = [{"name": "practice", "questions": [{"id": "hard", "text": "Hard?"}]}]
    pair = started(tmp_path, blocks=blocks, trials={"practice": 1, "main": 2}).begin()
    pair.pick()
    pair.wait(1.6)
    pair.leave()
    for person in ("listener", "listener", "speaker"):
        assert pair.stage == "block-questions"
        pair.by(person, commands.AnswerQuestion(question="hard", answer=person))
        pair.by(person, commands.Leave(stage="block-questions"))
    study = pair.journal.state.study
    assert pair.stage == "after-block-questions" and not study.finished
    for person in ("speaker", "listener"):
        assert study.of(person).block_answers == {(0, "hard"): person}


def test_only_the_matcher_picks_and_a_retry_goes_on(tmp_path):
    pair = started(tmp_path, {"roles": "by-trial", "retry": True}).begin()
    for describer in ("speaker", "listener"):
        assert pair.describer == describer
        pair.by(describer, commands.Pick(round=pair.round.number, piece=pair.round.target))
        pair.pick(pair.wrong)
        assert pair.round.picks == (pair.wrong,) and not pair.round.outcome
        pair.pick()
        assert pair.round.outcome == "found"
        pair.wait(1.6)


def test_the_resolver_overhears_both_and_only_the_describer_hesitates(tmp_path):
    pair = started(tmp_path).begin()
    pair.say()
    assert pair.round.hypothesis == pair.round.target
    pair.wait(0.7)
    pair.say("that one", by="listener")
    pair.wait(1.0)
    tail = [(step.token.text, step.by) for step in pair.round.steps[-4:]]
    assert tail == [(PAUSE, "speaker")] * 2 + [("that", "listener"), ("one", "listener")]
    assert pair.round.steps[-1].belief


def test_talk_that_runs_across_a_pick_or_into_the_next_round_is_kept(tmp_path):
    pair = started(tmp_path).begin()
    pair.wait(1)
    pair.pick()
    pair.say("the cross", start=pair.now - 0.5)
    pair.wait(0.6)
    pair.say("nice next red blue", start=pair.round.started - 0.5)
    assert [played.tokens_of("speaker") for played in pair.journal.state.rounds] == [
        ("the", "cross"),
        ("red", "blue"),
    ]


@pytest.mark.parametrize(("later", "noticed"), [(0.1, True), (0.6, False)])
def test_the_same_words_at_the_same_moment_are_crosstalk_and_a_repeat_is_not(
    tmp_path, later, noticed
):
    pair = started(tmp_path).begin()
    start = pair.now
    pair.say("the red cross")
    pair.say("the red cross", start + later, by="listener")
    assert has_crosstalk(pair.round) == noticed
    assert [notice.kind for notice in pair.logged(ev.Notice)] == ["crosstalk"] * noticed


def test_a_killed_session_begins_its_trial_again_with_the_same_roles_and_layouts(tmp_path):
    condition = {"roles": "by-trial", "layouts": "own", "chat": True}
    pair = started(tmp_path, condition).begin()
    pair.pick()
    assert not pair.round.picks, "nothing has been described yet"
    pair.say()
    pair.pick()
    pair.wait(1.6)
    before = pair.round
    pair = started(tmp_path, condition)
    pair.send(commands.Pause(on=False))
    assert pair.round.trial.resumed and pair.describer == "listener"
    assert (pair.round.scene, pair.round.matcher_scene) == (before.scene, before.matcher_scene)


def test_roles_swap_by_block_and_a_row_can_name_its_describer(tmp_path):
    rows = ["target;pieces;block;Describer", "X;X|U;a;", "U;X|U;a;Second", "X;X|U;b;", "U;X|U;b;1"]
    (tmp_path / "trials.csv").write_text("\n".join(rows))
    plan = plan_of(tmp_path, {"roles": "by-block"}, trials={"file": "trials.csv"})
    assert [planned.describer for planned in plan] == ["player", "partner", "partner", "player"]
    (tmp_path / "trials.csv").write_text("\n".join([*rows, "X;X|U;b;Ann"]))
    assert "row 6, column describer" in refusal("study", "preview", tmp_path / "study.toml")


@pytest.mark.parametrize("feedback", ["result", "none"])
def test_no_moving_piece_gives_away_a_target_that_the_feedback_hides(tmp_path, feedback):
    assert len({planned.scene for planned in plan_of(tmp_path, {"feedback": feedback})}) == 1


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        ([PARTNER, {"name": "alone"}], "all need listener"),
        ([{"name": "alone", "chat": True}], "concerns two people"),
        ([PARTNER | {"delay": 1}], "cannot be scripted"),
        ([PARTNER | {"swap_roles": True}], "by-trial"),
        ([PARTNER | {"retry": True, "feedback": "none"}], "needs feedback"),
        ([PARTNER | {"layouts": "separate"}], "same, own"),
    ],
)
def test_what_two_people_cannot_do_is_refused(tmp_path, conditions, cause):
    assert cause in refusal("study", "preview", write_pair_study(tmp_path, conditions=conditions))


def test_each_of_two_has_an_id_that_nobody_else_gets(tmp_path):
    file = read_study(write_pair_study(tmp_path))
    enrol(file, "P001", second="P002")
    Pair(file.path, file.data / "P001", ("P001", "P002")).begin()
    assert unused_id(file) == "P003"
    assert enrol(file, "p001", second="p002").ids == ("P001", "P002")
    for first, second, cause in [
        ("P003", None, "two IDs"),
        ("P003", "p003", "of their own"),
        ("P003", "P002", "is taken"),
        ("P002", "P003", "partner of P001"),
        ("P001", "P003", "nobody else"),
    ]:
        with pytest.raises(InputError, match=cause):
            enrol(file, first, second=second)


def example(tmp_path, name):
    assert pentogame("study", "new", tmp_path, "--example", name).status == 0
    assert pentogame("study", "preview", tmp_path / "study.toml").status == 0
    return schedule(read_study(tmp_path / "study.toml").study, 1, "P001")


def test_hawkins_example_has_six_blocks_of_twelve_on_separate_layouts(tmp_path):
    plan = example(tmp_path, "hawkins-2020")
    assert Counter((p.block, p.target) for p in plan) == {
        (block, letter): 1 for block in range(1, 7) for letter in "ABCDEFGHIJKL"
    }
    assert all(set(p.scene.pieces) != set(p.matcher_scene.pieces) for p in plan)
    assert len({p.matcher_scene for p in plan}) == 72 and {p.describer for p in plan} == {"player"}


def test_shore_and_skantzes_example_names_all_twenty_pieces_in_turns(tmp_path):
    plan = example(tmp_path, "shore-skantze-2018")
    targets = [planned.target for planned in plan]
    assert len(set(targets[:5])) == 4 and len(set(targets[:40])) == 20
    assert all(a.describer != b.describer and a.target != b.target for a, b in pairwise(plan))


def record(pair, person, name, level):
    with wave.open(str(pair.folder / name), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(level.to_bytes(2, "little") * 16_000 * 20)
    pair.journal.emit(ev.AudioStarted(file=name, start=0, by=person))


@pytest.fixture
def played(tmp_path):
    """Four spoken trials, the last with crosstalk. Only the first person says "zebra"."""
    pair = started(tmp_path, {"roles": "by-trial"}).begin()
    record(pair, "speaker", "audio.wav", 1024)
    record(pair, "listener", "audio-2.wav", 2048)
    for number in range(1, 5):
        start = pair.now
        pair.say("a zebra", by="speaker")
        if number == 4:
            pair.say("a zebra", start, by="listener")
        pair.say("my walrus", by="listener")
        pair.pick()
        pair.wait(1.6)
    pair.finish(answers=("Yes", "No"))
    return pair.folder


def test_each_recording_has_its_owners_words_and_replay_mixes_both(played):
    log = read_log(played)
    first, second = sheets_of(log)
    assert {word.text for word in first.tiers["words"]} == {"a", "zebra"}
    assert second.tiers["words"] == first.tiers["partner words"]
    assert Soundtrack(log).read(100, 1)[0] == (1024 + 2048) / 32768


def test_a_correction_of_the_seconds_recording_changes_only_their_words(played, tmp_path):
    out = tmp_path / "grids"
    assert pentogame("export", played, "--to", "textgrid", "--out", out).status == 0
    grid = out / "P01.2.TextGrid"
    grid.write_text(grid.read_text("utf-8").replace("walrus", "otter"), "utf-8")
    assert pentogame("correct", played, grid).status == 0
    steps = with_newest_layer(read_log(played)).state.rounds[0].steps
    assert [(step.token.text, step.by) for step in steps] == [
        ("a", "speaker"),
        ("zebra", "speaker"),
        ("my", "listener"),
        ("otter", "listener"),
    ]


def test_a_silence_that_a_correction_opens_is_the_describers_pause(played, tmp_path):
    out = tmp_path / "grids"
    assert pentogame("export", played, "--to", "textgrid", "--out", out).status == 0
    grid = out / "P01.TextGrid"
    grid.write_text(grid.read_text("utf-8").replace('"zebra"', '""'), "utf-8")
    assert pentogame("correct", played, grid).status == 0
    first, second = with_newest_layer(read_log(played)).state.rounds[:2]
    assert first.player_tokens == ("a",) and PAUSE in first.tokens
    assert PAUSE not in second.tokens, "there the first person picks"


def test_each_recording_is_heard_again_as_its_owners_also_across_a_rounds_start(tmp_path):
    pair = started(tmp_path).begin()
    pair.pick()
    pair.wait(4)
    begins = pair.round.started
    clips = {
        "speaker": say(begins - 0.4, "and now it is the red cross", 3),
        "listener": say(begins + 1, "the blue one", 3, voice=LJSPEECH),
    }
    for person, clip in clips.items():
        save(pair.folder / f"{person}.wav", clip)
        pair.journal.emit(ev.AudioStarted(file=f"{person}.wav", start=0, by=person))
    pair.pick()
    events = Rehearing(read_log(pair.folder)).events(choose_engine("auto", "en").load())
    again = state_after(events).round
    assert "red" in again.tokens_of("speaker") and "blue" in again.tokens_of("listener")


def test_when_one_withdraws_their_part_goes_and_the_others_stays(played, tmp_path):
    study = tmp_path / "study.toml"
    log = read_log(played)
    rounds = {each.number: layer_tokens(each) for each in log.state.rounds}
    save_layer(played, empty_layer(log).model_copy(update={"rounds": rounds}))
    (played / "events.torn").write_text("zebra")
    backup = shutil.copytree(played, tmp_path / "backup")
    assert pentogame("train", played, "--out", tmp_path / "model").status == 0

    done = pentogame("study", "withdraw", study, "p01", "--yes")
    assert "model" in done.out and "round 4" in done.err
    assert [path.name for path in played.glob("*.wav")] == ["audio-2.wav"]
    assert not any(b"zebra" in path.read_bytes() for path in played.rglob("*.*"))
    left = read_log(played).state.study
    assert (left.consent, left.answers, left.second.answers) == (None, {}, {"understood": "No"})
    assert with_newest_layer(read_log(played)).state.rounds[0].tokens == ["my", "walrus"]
    assert [each.tokens for each in read_examples([played]).examples] == [("my", "walrus")]
    assert not read_examples([backup]).examples
    assert pentogame("export", played, "--to", "csv", "--out", tmp_path / "tables").status == 0
    progress = pentogame("study", "progress", study)
    assert "only P02 remains" in progress.out and "Withdraw again" not in progress.err
    assert "already withdrawn" in pentogame("study", "withdraw", study, "P01", "--yes").out

    assert "tables" in pentogame("study", "withdraw", study, "P02", "--yes").out
    assert not played.exists()
