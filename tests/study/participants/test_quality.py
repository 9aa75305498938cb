from pentogame.game import events as ev
from pentogame.study.file.reading import read_study
from pentogame.study.participants.enrolment import enrol
from pentogame.study.participants.progress import progress_of
from pentogame.study.participants.quality import FlaggedTrial, quality_of
from pentogame.study.participants.wording import quality_lines
from pentogame.words.tokens import Token
from tests.support.lab import Lab
from tests.support.played import SCENE
from tests.support.studies import write_study


def trial(round, t, number=None, **script):
    planned = ev.Trial(number=number or round, condition="a", **script)
    return ev.RoundStarted(t=t, round=round, scene=SCENE, target="p1", trial=planned)


def word(round, text, start, end):
    return ev.TokenAdded(t=end + 0.4, round=round, token=Token(text, start, end))


def select(round, t, piece="p1"):
    return ev.WizardActed(t=t, round=round, action="select", piece=piece)


def ends(round, outcome="found"):
    return ev.RoundEnded(round=round, outcome=outcome)


def test_a_scripted_wrong_pick_is_no_error_of_the_wizard():
    quality = quality_of(
        [
            *(trial(1, 0, practice=True), select(1, 1, "p2"), ends(1)),
            *(trial(2, 10, decoy="p2"), select(2, 11), ev.Picked(round=2, piece="p2", by="script")),
            *(select(2, 13), ends(2), trial(3, 20), select(3, 21, "p2")),
            ev.Picked(round=3, piece="p2", by="wizard"),
            ev.Undone(round=3, action="confirm", shown=True),
            ends(3, "timeout"),
        ]
    )
    assert (quality.practice_trials, quality.outcomes) == (1, {"found": 1, "timeout": 1})
    assert (quality.wizard_errors, quality.wizard_errors_confirmed) == (1, 1)
    assert (quality.scripted_wrong_picks, quality.undos) == (1, 1)


def test_response_times_run_from_the_end_of_speech_or_else_from_the_start():
    quality = quality_of(
        [
            *(trial(1, 0), word(1, "red", 1, 2), word(1, "<sil>", 2, 2.3), select(1, 3.5)),
            *(word(1, "yes", 4, 5), select(1, 6, "p2"), ends(1)),
            *(trial(2, 10), select(2, 11.5), word(2, "red", 11, 12), word(2, "one", 12, 13)),
            *(ends(2), trial(3, 20), ev.Paused(t=21), ev.Resumed(t=51), select(3, 54), ends(3)),
        ]
    )
    assert quality.response_after_speech == (1.5, -1.5)
    assert quality.response_after_start == (4.0,)


def test_troubles_are_counted_and_flags_name_the_trial_of_the_schedule():
    quality = quality_of(
        [
            *(trial(1, 0), ev.Notice(kind="gap", message="", start=1, end=1.5)),
            *(ev.Restarted(started="", program=""), ends(1, "interrupted")),
            *(trial(2, 9, number=1), ends(2), ev.Flagged(round=2, reason="cough")),
            *(ev.Flagged(round=1, reason="slip"), ev.Retracted(what="flag"), ev.Noted(text="shy")),
        ]
    )
    assert (quality.main_trials, quality.interruptions, quality.restarts) == (1, 1, 1)
    assert quality.flags == (FlaggedTrial(trial=1, reason="cough"),)
    lines = dict(quality_lines(quality))
    assert (lines["Audio dropouts"], lines["Note"]) == ("1, 0.5 s in all", "shy")


def test_a_session_with_no_trial_has_a_summary_too():
    assert dict(quality_lines(quality_of([])))["Outcomes"] == "none"


def test_the_figures_of_a_session_as_it_is_really_logged(tmp_path):
    conditions = [{"name": "slow", "delay": 0.5, "wrong_picks": 1}]
    file = read_study(write_study(tmp_path, conditions=conditions))
    lab = Lab(file.path, enrol(file, "P01").folder, models={}).begin()
    while lab.stage in ("trials", "break"):
        if lab.stage == "break":
            lab.leave()
        lab.say()
        lab.wait(0.2)
        while not lab.round.outcome:
            lab.pick()
            lab.wait(0.6)
        lab.wait(1.6)
    while lab.stage != "debrief":
        lab.leave()
    lab.run.stop()
    quality = quality_of(lab.events)
    assert (quality.wizard_errors, quality.scripted_wrong_picks) == (0, 1)
    assert quality.response_after_speech == (0.2,) * 4
    (condition,) = progress_of(file).conditions
    assert (condition.participants, condition.usable) == (1, 4)
