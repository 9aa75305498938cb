"""A participant's session, from consent to debrief."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.game import events as ev
from pentogame.records.log import LOG_NAME, TORN_NAME, read_log
from pentogame.session import commands
from pentogame.words.hearing import Speech
from pentogame.words.tokens import Token, spoken
from tests.support.lab import Lab
from tests.support.studies import write_study


@pytest.fixture
def lab(tmp_path):
    def make(condition=None, practice=0, main=4, time_limit=None, models=None, **overrides):
        path = write_study(
            tmp_path,
            conditions=[{"name": "only", **(condition or {})}],
            trials={"practice": practice, "main": main, "time_limit": time_limit},
            **overrides,
        )
        return Lab(path, tmp_path / "P01", models=models)

    return make


def test_a_whole_session(lab):
    lab = lab(practice=1).begin(share_audio=False)
    lab.play_trials()
    lab.leave()
    lab.send(commands.AnswerQuestion(question="understood", answer="Yes"))
    lab.leave()
    lab.run.stop()
    assert [event.stage for event in lab.logged(ev.StageEntered)][4:] == [
        *("instructions", "trials", "break", "trials"),
        *("before-questionnaire", "questionnaire", "debrief"),
    ]
    state = read_log(lab.folder).state
    assert state == lab.journal.state and state.end.completed
    assert [r.outcome for r in state.rounds] == ["found"] * 5
    assert state.study.answers == {"understood": "Yes"} and not state.study.consent.share_audio
    assert all(r.hypothesis == r.target for r in state.rounds), "the resolver ran silently"


def test_without_consent_there_is_no_trial(lab):
    lab = lab()
    lab.leave()
    lab.send(commands.Leave(stage="consent"))
    assert lab.stage == "consent"
    lab.send(commands.Consent(research=False, share_audio=True))
    lab.leave()
    lab.run.stop()
    state = lab.journal.state
    assert lab.stage == "summary" and not state.rounds and not state.end.completed
    assert not state.study.consent.share_audio


def test_the_resolver_never_acts_for_the_wizard(lab):
    lab = lab().begin()
    lab.say()
    lab.wait(6)
    lab.act("select", lab.wrong)
    lab.say("yes")
    assert not lab.round.picks and lab.round.hypothesis == lab.round.target


def test_retry_and_a_wrong_pick_leave_the_trial_open(lab):
    lab = lab().begin()
    wrong = lab.wrong
    lab.act("select", wrong)
    lab.act("retry")
    assert lab.round.question is None and lab.round.declined == (wrong,)
    lab.pick(wrong)
    assert lab.round.ruled_out == (wrong,) and not lab.round.outcome


@pytest.mark.parametrize("steps", [["select"], ["select", "confirm"], ["skip"]])
def test_undo_takes_back_the_effect_and_erases_nothing(lab, steps):
    lab = lab().begin()
    for action in steps:
        lab.act(action, lab.round.target)
    before = (lab.folder / LOG_NAME).read_bytes()
    lab.send(commands.Undo())
    lab.wait(3)
    played = lab.round
    assert (played.number, played.outcome, played.question, played.picks) == (1, None, None, ())
    assert lab.journal.state.score == 0 and (lab.folder / LOG_NAME).read_bytes().startswith(before)


def test_an_earlier_trial_can_be_flagged_and_the_flag_undone(lab):
    lab = lab().begin()
    lab.pick()
    lab.wait(1.6)
    lab.send(commands.Flag(round=1, reason="door"))
    lab.send(commands.Flag(round=2, reason="slip"))
    lab.send(commands.Undo())
    study = lab.journal.state.study
    assert (study.reasons(1), study.reasons(2)) == (("door",), ())


def test_a_late_command_never_acts_on_the_next_trial(lab):
    lab = lab().begin()
    lab.pick()
    lab.wait(1.6)
    lab.send(commands.Act(round=1, action="skip"))
    lab.send(commands.Undo())
    assert [r.outcome for r in lab.journal.state.rounds] == ["found", None]


def test_the_end_of_a_sentence_stays_with_its_trial(lab):
    lab = lab().begin()
    start = lab.now
    lab.run.hear(Speech(start, start, (Token("the"),)))
    lab.pick()
    lab.say("the red one", start=start)
    lab.say("great")
    lab.wait(0.1)
    lab.say("late words", start=start)
    assert [spoken(r.tokens) for r in lab.journal.state.rounds] == [["the", "red", "one"], []]


@pytest.mark.parametrize("listener", ["wizard", "resolver"])
def test_a_scripted_delay_holds_the_response_back(lab, listener):
    lab = lab({"listener": listener, "delay": 2}).begin()
    lab.say()
    lab.pick()
    lab.wait(1.9)
    assert not lab.round.question and not lab.round.picks
    lab.wait(1.2)
    assert lab.journal.state.rounds[0].outcome == "found"


@pytest.mark.parametrize("listener", ["wizard", "resolver"])
def test_a_scripted_wrong_pick_replaces_the_first_response(lab, listener):
    lab = lab({"listener": listener, "wrong_picks": 1}).begin()
    for _ in range(12):
        if lab.stage == "trials":
            lab.say()
            lab.pick()
            lab.wait(2.6)
    (spoilt,) = [r for r in lab.journal.state.rounds if r.trial.decoy]
    assert spoilt.picks == (spoilt.trial.decoy, spoilt.target)
    assert [p.by for p in lab.logged(ev.Picked) if p.round == spoilt.number] == ["script", listener]


def test_the_time_limit_leaves_out_pauses(lab):
    lab = lab(time_limit=5).begin()
    lab.send(commands.Pause(on=True))
    lab.wait(10)
    lab.send(commands.Pause(on=False))
    lab.wait(4.8)
    assert not lab.round.outcome
    lab.wait(0.3)
    assert lab.round.outcome == "timeout"


def test_prompts_are_logged_with_start_and_end_and_can_be_cut_off(lab):
    lab = lab().begin()
    lab.send(commands.Say(key="F1"))
    lab.wait(0.5)
    lab.act("select", lab.wrong)
    lab.wait(3)
    assert [p.text for p in lab.logged(ev.PromptStarted)] == ["Which one?", "This one?"]
    assert [p.cut_off for p in lab.logged(ev.PromptEnded)] == [True, False]


@pytest.mark.parametrize("adapt", [True, False])
def test_adaptation_follows_the_condition(lab, adapt):
    lab = lab({"adapt": adapt}, main=24).begin()
    named, shares = lab.round.target, []
    for _ in range(24):
        lab.say("spaceship" if lab.round.target == named else None)
        if lab.round.target == named:
            shares.append(lab.round.belief[lab.round.scene.index(named)])
        lab.pick()
        lab.wait(1.6)
    assert len(shares) > 1 and (shares[1] > shares[0] + 0.25) == adapt


def test_with_no_model_the_words_are_still_logged(lab):
    lab = lab(language="fi", models={}).begin()
    lab.say("punainen risti")
    assert lab.round.tokens == ["punainen", "risti"] and not lab.logged(ev.BeliefChanged)


def test_giving_up_still_debriefs(lab):
    lab = lab().begin()
    lab.send(commands.Abandon())
    lab.leave()
    lab.run.stop()
    assert lab.stage == "debrief" and not lab.journal.state.end.completed


def test_a_session_cut_at_any_byte_resumes_and_finishes(tmp_path):
    study = write_study(tmp_path)
    whole = Lab(study, tmp_path / "whole").begin()
    whole.play_trials()
    content = (whole.folder / LOG_NAME).read_bytes()
    plan = [(r.trial.number, r.target) for r in whole.journal.state.rounds]

    @given(st.integers(content.index(b"\n"), len(content)))
    def check(length):
        folder = tmp_path / f"cut-{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        (folder / LOG_NAME).write_bytes(content[:length])
        cut = read_log(folder).state.round
        lab = Lab(study, folder, models={})
        if lab.stage == "before-consent":
            lab.begin()
        while lab.stage in ("sound-check", "instructions"):
            lab.leave()
        lab.send(commands.Pause(on=False))
        lab.play_trials()
        rounds = read_log(folder).state.rounds
        assert [(r.trial.number, r.target) for r in rounds if r.outcome == "found"] == plan
        interrupted = [cut.trial.number] if cut and not cut.outcome else []
        assert [r.trial.number for r in rounds if r.trial.resumed] == interrupted
        kept = (folder / LOG_NAME).read_bytes()
        torn = (folder / TORN_NAME).read_bytes()[:-1] if (folder / TORN_NAME).exists() else b""
        assert kept[: length - len(torn)] + torn == content[:length]

    check()
