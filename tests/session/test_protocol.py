"""Each role is sent only what it may know."""

from dataclasses import replace
from itertools import accumulate, takewhile
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.game import events as ev
from pentogame.game.state import GameState, advance, state_after
from pentogame.records.log import event_line
from pentogame.scene.boards import BOARDS
from pentogame.session import commands
from pentogame.session.learner import Learner
from pentogame.session.protocol import may_send, visible_to
from pentogame.study.file.reading import read_study
from pentogame.study.schedule import schedule
from tests.support.histories import STUDY_MOVES, played_study
from tests.support.lab import Lab
from tests.support.pairs import ROLE_OF, Pair, write_pair_study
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


PAIRINGS = st.fixed_dictionaries(
    {
        "chat": st.booleans(),
        "layouts": st.sampled_from(["same", "own"]),
        "tentative_picks": st.sampled_from(["hidden", "shown", "none"]),
        "feedback": st.sampled_from(["full", "result", "none"]),
    }
)
PAIR_MOVES = st.lists(
    st.sampled_from(["say", "ask", "wait", "mark", "pause", "flag", "skip", "undo"]), max_size=10
)


def trial_of_two(folder, condition, describer, index, moves):
    """Its target is the piece at `index`, from which the describer's own layout is drawn too."""
    study = write_pair_study(folder, condition)
    planned = schedule(read_study(study).study, 1)[0]
    ids = planned.scene.ids
    scene = planned.scene
    if planned.matcher_scene:
        scene = BOARDS["pentomino"].lay_out(scene.pieces, Random(index))
    planned = replace(planned, scene=scene, target=ids[index], describer=describer)
    pair = Pair(study, folder / "P01", plan=[planned]).begin()
    for number, move in enumerate(moves):
        match move:
            case "say":
                pair.say("the red one on the left")
            case "ask":
                pair.say("the long one?", by=pair.matcher)
            case "wait":
                pair.wait(0.7)
            case "mark":
                pair.mark(ids[number])
            case "pick":
                pair.pick(ids[0])
            case "pause":
                pair.send(commands.Pause(on=not pair.journal.state.paused))
            case "flag":
                pair.send(commands.Flag(round=1, reason="noise"))
            case "skip":
                pair.act("skip")
            case "undo":
                pair.send(commands.Undo())
    pair.run.stop()
    pair.journal.close()
    return pair


@settings(max_examples=40)
@given(
    PAIRINGS,
    st.sampled_from(["player", "partner"]),
    st.lists(st.integers(0, 11), min_size=2, max_size=2, unique=True),
    PAIR_MOVES,
)
def test_nothing_sent_to_one_of_two_who_picks_depends_on_the_target_or_the_others_layout(
    tmp_path_factory, condition, describer, targets, moves
):
    """Skips, their undoing and interruptions are all in it. With no feedback, so is the pick."""
    if condition["feedback"] == "none":
        moves = [*moves, "say", "pick", "wait"]
    pairs = [
        trial_of_two(tmp_path_factory.mktemp("a"), condition, describer, index, moves)
        for index in targets
    ]
    one, other = (sent_to(ROLE_OF[pair.matcher], pair.events) for pair in pairs)
    assert one == other
    one, other = (sent_to(ROLE_OF[pair.describer], pair.events) for pair in pairs)
    assert one != other
    for events in (one, sent_to(ROLE_OF[pairs[0].matcher], pairs[0].events)):
        sent = b"".join(map(event_line, events))
        assert not any(secret in sent for secret in (b"belief", b"noise", b"matcher_scene"))
        assert (b"P01" in sent) != (b"P02" in sent) and sent.count(b"share_audio") == 1


@pytest.mark.parametrize(
    ("feedback", "tentative_picks", "outcome", "shares_pieces"),
    [
        ("full", "hidden", "missed", True),
        ("result", "shown", "missed", False),
        ("none", "hidden", "skipped", False),
    ],
)
def test_each_of_two_learns_of_a_wrong_pick_what_the_study_says(
    tmp_path, feedback, tentative_picks, outcome, shares_pieces
):
    condition = {"feedback": feedback, "tentative_picks": tentative_picks}
    pair = trial_of_two(tmp_path, condition, "partner", 3, ["mark", "pick"])
    describers, matchers = (sent_to(role, pair.events) for role in ("partner", "participant"))
    assert any(event.type == "selection" for event in describers) == (tentative_picks == "shown")
    describer, matcher = state_after(describers).round, state_after(matchers).round
    assert describer.outcome == matcher.outcome == outcome
    assert bool(describer.picks) == bool(matcher.target) == shares_pieces


def test_nobody_may_consent_or_pick_for_another_and_only_the_wizard_steers():
    own = commands.Consent(research=True, share_audio=True), commands.Chat(round=1, text="it")
    steering = commands.Leave(stage="instructions"), commands.Pause(on=False), commands.Abandon()
    for role in ("participant", "partner", "wizard"):
        assert {may_send(role, command) for command in own} == {role != "wizard"}
        assert {may_send(role, command) for command in steering} == {role == "wizard"}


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
