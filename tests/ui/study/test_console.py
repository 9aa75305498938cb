"""The console and the participant's view of the trials, around a real session."""

from dataclasses import replace

from pentogame.game import events as ev
from pentogame.game.events import SessionStarted
from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.study.texts import interface_texts
from pentogame.ui.study.console.keyed_board import COMMAND_LETTERS, piece_keys
from pentogame.ui.study.participant.trial_view import TrialView
from tests.support.experimenter import click, press, type_text, until
from tests.support.scenes import SCENE
from tests.support.virtual_microphone import wait_for_sound


def wrong_piece(round):
    return next(id for id in round.scene.ids if id not in (round.target, round.trial.decoy))


def test_select_retry_undo_pause_and_a_double_click(lab):
    e = lab(trials={"practice": 0, "main": 2, "time_limit": 600})
    e.begin_trials()
    e.window.resize(1350, 700)
    console, seen, wrong = e.console, e.participant.trial, wrong_piece(e.round)
    assert console.board.picture.target is None and console.board.picture.belief is None
    assert seen.board.picture.target == e.round.target
    assert console.gauges.values["Trials left"].text() == "2 of 2"
    assert "in trial" in console.gauges.values["Time left"].text()

    e.click_piece(wrong)
    e.sees(lambda: seen.board.picture.question == wrong)
    press("Backspace")
    e.sees(lambda: e.round.declined == (wrong,))
    until(lambda: "Undo retry" in console.controls.undo.text())
    press("U", "G")
    e.sees(lambda: e.round.question == wrong and e.logged.study.suggestions)
    assert console.board.picture.belief and seen.board.picture.belief is None
    press("F1")
    e.sees(lambda: seen.message.text == "Which one?")
    press("Esc", "Space")
    e.sees(lambda: e.state.paused)
    assert not seen.isVisible() and e.participant.passage.title == "Pause"
    assert [x.cut_off for x in console.mirror.history if isinstance(x, ev.PromptEnded)][-1]
    press("Space")
    e.sees(lambda: not e.state.paused)
    e.click_piece(e.round.target)
    e.click_piece(e.round.target)
    e.trial(2)
    assert e.state.rounds[0].outcome == "found" and "Confirmed" in console.recent.text()

    console.header.monitor.setFocus()
    press("Down")
    until(lambda: console.mirror.gauges.monitor == e.window.setup_page.outputs[0])
    assert console.hasFocus() and console.header.monitor.currentIndex() == 1

    click(console.header.end_early)
    assert "Give up" in console.header.end_early.text()
    click(console.header.end_early)
    e.reaches("before-questionnaire")


def test_typing_a_remark_fires_no_key_and_blocks_no_trial(lab):
    e = lab(prompts=[{"key": f"F{n}", "text": "A long prompt " * 5} for n in range(1, 13)])
    e.begin_trials()
    press("N")
    type_text("sung a ")
    e.click_piece(e.round.target)
    e.click_piece(e.round.target)
    e.trial(2)
    type_text("fugue")
    press(e.key_of(e.round.target))
    press("Backspace", "Return", "F", "Up", "2", "F")
    type_text("slow")
    press("Return", "F", "Esc")
    e.sees(lambda: len(e.logged.study.flags) == 2)
    assert [note.text for note in e.logged.study.notes] == ["sung a fugue"]
    assert [(f.round, f.reason) for f in e.logged.study.flags] == [(1, "Noise"), (2, "slow")]
    acts = [x.action for x in e.console.mirror.history if isinstance(x, ev.WizardActed)]
    assert acts == ["select", "confirm"] and not e.logged.study.suggestions

    e.window.resize(1350, 700)
    press("F")
    e.console.banner.announce("A notice that is long enough to need more than one line. " * 3)
    least = e.window.minimumSizeHint()
    assert least.width() <= 1350 and least.height() <= 700


def test_the_console_explains_the_script_only_as_it_happens(lab):
    e = lab(conditions=[{"name": "troubled", "delay": 0.6, "wrong_picks": 2}])
    e.begin_trials()
    console, target = e.console, e.round.target
    assert console.status.text() == "You listen" and not console.board.picture.ruled_out
    press(e.key_of(target))
    until(lambda: console.board.held == target)
    assert "delayed" in console.status.text() and e.round.question is None
    e.sees(lambda: e.round.picks)
    assert "scripted" in console.status.text() and console.board.held is None
    e.pick_target()


def test_the_wizard_can_only_skip_where_the_resolver_listens(lab):
    e = lab(language="en", conditions=[{"name": "machine", "listener": "resolver"}])
    e.begin_trials()
    assert e.console.status.text() == "The resolver listens"
    press(e.key_of(e.round.target), "Return", "S")
    e.trial(2)
    assert e.state.rounds[0].outcome == "skipped" and not e.state.rounds[0].questions


def test_a_lost_microphone_is_explained_to_the_wizard_alone(lab, microphone, tmp_path):
    e = lab()
    e.begin_trials()
    wait_for_sound(tmp_path)
    microphone.kill()
    e.sees(lambda: e.state.paused)
    assert "microphone" in e.console.status.text() and e.console.banner.isVisible()
    assert e.participant.passage.text == "Einen Moment, bitte."


def test_a_trial_looks_the_same_whoever_listens_unless_it_highlights(shown):
    view = shown(TrialView(interface_texts("en"), 0, lambda command: None))
    view.board.animated = False
    beliefs = (1.0, *[0.0] * (len(SCENE.ids) - 1))
    round = Round(1, SCENE, "blue-T", 0.0, prior=beliefs, hypothesis="red-X")
    session = SessionStarted(kind="study", language="en", rounds=4)

    def look(**trial):
        played = replace(round, trial=ev.Trial(number=1, **trial))
        view.show_state(GameState(session=session, round=played))
        return view.grab().toImage()

    wizards = look(condition="a", delay=2.0, decoy="grey-W", resumed=True)
    assert look(condition="b", listener="resolver") == wizards
    assert look(condition="c", listener="resolver", highlight=True) != wizards


def test_pieces_get_keys_in_reading_order_and_none_is_a_command():
    keys = piece_keys(replace(SCENE, pieces=SCENE.pieces[::-1]))
    assert list(keys.values()) == SCENE.ids and not set(keys) & set(COMMAND_LETTERS)


def test_a_typed_sentence_is_spoken_and_its_letters_are_no_keys(lab):
    e = lab()
    e.begin_trials()
    sentence = "Suchen Sie <b>ganz</b> unten"
    press("/")
    type_text("x" * 300)
    assert "200 of 200" in e.console.remarks.title.text()
    press("Esc", "/")
    type_text(sentence)
    press("Return")
    e.sees(lambda: e.participant.trial.message.text == sentence)
    assert e.logged.study.prompt.voice == "espeak-ng (de)"
    assert not (e.round.question or e.round.outcome or e.state.paused or e.logged.study.notes)
    assert f"Said “{sentence}”" in e.console.recent.text()
    press("Esc", "/")
    type_text("half a sent")
    press("Esc")
    e.sees(lambda: not e.state.study.prompt)
    assert sum(isinstance(x, ev.PromptStarted) for x in e.console.mirror.history) == 1
