"""Each role is sent only what it may know."""

from dataclasses import replace
from itertools import accumulate, takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.game import events as ev
from pentogame.game.state import GameState, advance, state_after
from pentogame.records.log import event_line
from pentogame.session import commands
from pentogame.session.learner import Learner
from pentogame.session.protocol import visible_to
from pentogame.study.file.reading import read_study
from pentogame.study.schedule import schedule
from tests.support.histories import STUDY_MOVES, played_study
from tests.support.lab import Lab
from tests.support.studies import write_study

SWAPPED = {"swap_roles": True, "listener": "resolver"}
MOVES = st.lists(
    st.sampled_from(["say", "wait", "select", "retry", "undo", "pause", "suggest", "flag", "skip"]),
    max_size=10,
)


def sent_to(role, events):
    states = accumulate(events, advance, initial=GameState())
    next(states)
    visible = (visible_to(role, event, state) for event, state in zip(events, states, strict=True))
    return [event for event in visible if event]


def first_trial(folder, condition, index, moves, computer_describes=False):
    """The events of a trial whose target is the piece at `index`, and whose decoy is the next."""
    study = write_study(folder, conditions=[{"name": "only", **condition}], trials={"practice": 0})
    planned = schedule(read_study(study).study, 1)[computer_describes]
    ids = planned.scene.ids
    decoy = ids[index - 1] if condition.get("wrong_picks") else None
    trial = planned.trial.model_copy(update={"number": 1, "decoy": decoy})
    lab = Lab(study, folder / "P01", plan=[replace(planned, target=ids[index], trial=trial)])
    lab.begin()
    for number, move in enumerate(moves):
        match move:
            case "say":
                lab.say("the red one on the left")
            case "wait":
                lab.wait(1.4)
            case "select" | "retry" | "skip":
                lab.act(move, ids[number])
            case "undo":
                lab.send(commands.Undo())
            case "pause":
                lab.send(commands.Pause(on=not lab.journal.state.paused))
            case "suggest":
                lab.send(commands.Suggest(on=True))
            case "flag":
                lab.send(commands.Flag(round=1, reason="noise"))
    lab.run.stop()
    lab.journal.close()
    return lab.events


def before_the_first_pick(events):
    """A pick is right or wrong, which cannot but say something of the target."""
    return list(map(event_line, takewhile(lambda event: event.type != "pick", events)))


@settings(max_examples=40)
@given(
    st.fixed_dictionaries(
        {
            "listener": st.sampled_from(["wizard", "resolver"]),
            "delay": st.sampled_from([0, 2]),
            "wrong_picks": st.integers(0, 1),
        }
    ),
    st.lists(st.integers(0, 11), min_size=2, max_size=2, unique=True),
    MOVES,
)
def test_nothing_sent_to_a_wizard_depends_on_the_target(
    tmp_path_factory, condition, targets, moves
):
    logs = [first_trial(tmp_path_factory.mktemp("a"), condition, i, moves) for i in targets]
    assert before_the_first_pick(logs[0]) != before_the_first_pick(logs[1])
    one, other = (before_the_first_pick(sent_to("wizard", events)) for events in logs)
    assert one == other


@settings(max_examples=15)
@given(st.lists(st.integers(0, 11), min_size=2, max_size=2, unique=True), MOVES)
def test_nothing_but_the_description_tells_a_matcher_of_the_target(
    tmp_path_factory, targets, moves
):
    describe = Learner.describe

    def always_the_first_piece(learner, current):
        return describe(learner, replace(current, target=current.scene.ids[0]))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Learner, "describe", always_the_first_piece)
        logs = [
            first_trial(tmp_path_factory.mktemp("a"), SWAPPED, index, moves, True)
            for index in targets
        ]
    assert state_after(logs[0]).round.seats.player_picks
    for role in ("participant", "player", "wizard"):
        one, other = (
            list(takewhile(lambda event: event.type != "result", sent_to(role, events)))
            for events in logs
        )
        assert one == other


def test_no_window_is_sent_the_seed_from_which_the_targets_follow():
    header = ev.SessionStarted(kind="study", language="en", seed=7)
    assert [sent_to(role, [header])[0].seed for role in ("player", "participant", "wizard")] == [
        None
    ] * 3


@settings(max_examples=20)
@given(st.lists(st.sampled_from(STUDY_MOVES), max_size=20))
def test_both_windows_show_the_true_board_and_the_participants_knows_of_no_wizard(
    tmp_path_factory, moves
):
    log = played_study(tmp_path_factory.mktemp("study"), moves)
    for role in ("wizard", "participant"):
        seen = state_after(sent_to(role, log.events))
        assert seen.score == log.state.score
        for shown, true in zip(seen.rounds, log.state.rounds, strict=True):
            for name in ("tokens", "picks", "ruled_out", "declined", "question", "outcome"):
                assert getattr(shown, name) == getattr(true, name)
    sent = b"".join(map(event_line, sent_to("participant", log.events)))
    for secret in (b"wizard", b"script", b"adapting", b"belief", b"noise", b"door"):
        assert secret not in sent
