"""A study's condition in which the computer describes every second trial."""

from itertools import pairwise

import pytest

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.records.examples import read_examples
from pentogame.session import commands
from pentogame.study.file.cautions import cautions
from pentogame.study.file.reading import read_study
from pentogame.study.participants.progress import trial_counts_of
from pentogame.study.participants.quality import quality_of
from pentogame.study.participants.wording import quality_lines
from pentogame.study.schedule import schedule
from pentogame.words.tokens import spoken
from tests.support.lab import Lab
from tests.support.studies import write_study

TURNS = {"name": "turns", "listener": "resolver", "swap_roles": True}


def study(folder, condition=(), **trials):
    trials = {"practice": 0, "main": 6, "repeats": 2} | trials
    return write_study(folder, conditions=[TURNS | dict(condition)], trials=trials)


def pick(lab, piece=None):
    lab.send(commands.Pick(round=lab.round.number, piece=piece or lab.round.target))


def play(lab, text=None):
    """One trial of either kind, to the start of the next."""
    number = lab.round.number
    if lab.round.seats.player_picks:
        lab.wait(1)
        pick(lab)
    else:
        lab.say(text)
        lab.wait(1)
        lab.act("skip")
    while lab.round.number == number and lab.stage == "trials":
        lab.wait(0.1)


@pytest.mark.parametrize(
    ("condition", "trials", "cause"),
    [
        ({"listener": "wizard"}, {}, 'swap_roles: .*listener = "resolver"'),
        ({}, {"main": 1, "repeats": 1}, "swap_roles: .*no turn"),
        ({"wrong_picks": 4}, {}, "only 3 trials that the participant describes"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, condition, trials, cause):
    with pytest.raises(InputError, match=cause):
        read_study(study(tmp_path, condition, **trials))


def test_a_design_in_which_no_piece_changes_hands_is_warned_of(tmp_path):
    def said(**trials):
        return " ".join(cautions(read_study(study(tmp_path, **trials)).study))

    for trials in ({"repeats": 1}, {"main": 4}):
        assert "Try main = 6 and repeats = 2" in said(**trials)
    assert "never describes" not in said(main=6, repeats=2)


@pytest.mark.parametrize(("main", "repeats"), [(6, 2), (9, 3), (16, 4), (15, 3)])
def test_targets_change_hands_and_the_script_keeps_to_the_participants_trials(
    tmp_path, main, repeats
):
    path = study(tmp_path, {"delay": 1, "wrong_picks": 3}, main=main, repeats=repeats, practice=3)
    design = read_study(path).study
    for seed in range(10):
        plan = schedule(design.model_copy(update={"seed": seed}), 1)
        assert [p.describer for p in plan[:5]] == [
            "player",
            "computer",
            *["player"] * 2,
            "computer",
        ]
        plan = plan[3:]
        assert all(one.target != other.target for one, other in pairwise(plan))
        for target in {planned.target for planned in plan}:
            hands = [planned.describer for planned in plan if planned.target == target]
            assert len(hands) == repeats and all(a != b for a, b in pairwise(hands))
        assert [p.describer for p in plan if p.trial.decoy] == ["player"] * 3
        assert all(bool(p.trial.delay) == (p.describer == "player") for p in plan)


def test_its_trials_count_as_done_and_never_as_the_participants_language(tmp_path):
    lab = Lab(study(tmp_path, time_limit=8), tmp_path / "P01").begin()
    play(lab)
    lab.say("the spaceship")
    lab.wait(0.1)
    prompts = len(lab.logged(ev.PromptStarted))
    pick(lab, lab.wrong)
    pick(lab)
    assert len(lab.logged(ev.PromptStarted)) == prompts
    lab.wait(1.6)
    play(lab)
    lab.wait(8.1)
    assert lab.round.outcome == "timeout"
    while lab.stage == "trials":
        play(lab)
    lab.journal.close()
    quality = quality_of(lab.events)
    assert (quality.main_trials, sum(quality.outcomes.values())) == (6, 3)
    assert quality.computer_outcomes == {"found": 2, "timeout": 1}
    assert ("Participant's wrong picks", "1") in quality_lines(quality)
    counts = trial_counts_of(lab.folder).conditions["turns"]
    assert (counts["trials"], counts["computer"], counts["usable"]) == (6, 3, 3)
    assert counts["found"] == quality.outcomes.get("found", 0)
    found = read_examples([lab.folder])
    assert (len(found.examples), found.left_out) == (3, {"described by the computer": 3})
    assert not any("spaceship" in example.tokens for example in found.examples)


@pytest.mark.parametrize("adapt", [True, False])
def test_after_a_kill_it_says_what_it_would_have_said(tmp_path, adapt):
    path = study(tmp_path, {"adapt": adapt})
    lab = Lab(path, tmp_path / "P01").begin()
    for text in ("the spaceship", None, "the spaceship"):
        play(lab, text)
    lab.wait(4)
    said = spoken(lab.round.tokens)
    assert ("spaceship" in said) == adapt
    lab.journal.close()
    lab = Lab(path, tmp_path / "P01")
    lab.send(commands.Pause(on=False))
    lab.wait(4)
    lab.journal.close()
    assert (lab.round.trial.number, lab.round.trial.resumed) == (4, True)
    assert spoken(lab.round.tokens) == said


def test_the_console_can_skip_from_a_pause_and_the_participant_cannot_pick_in_one(tmp_path):
    lab = Lab(study(tmp_path), tmp_path / "P01").begin()
    pick(lab)  # the participant's own trial
    assert not lab.round.picks
    play(lab)
    lab.wait(1)
    lab.send(commands.Pause(on=True))
    lab.wait(20)
    pick(lab)
    lab.act("skip")
    lab.journal.close()
    assert (lab.round.outcome, lab.round.picks, lab.run.running) == ("skipped", (), True)
    assert lab.round.seconds < 3
