"""The participant picks on their own screen, and the console is locked meanwhile."""

from pentogame.ui.study.participant.window import CHORD
from tests.support.experimenter import press, until


def test_the_participant_has_the_keyboard_until_the_experimenter_pauses(lab):
    turns = {"name": "turns", "listener": "resolver", "swap_roles": True}
    you = lab(language="en", conditions=[turns], trials={"practice": 1, "main": 2})
    you.start()
    you.consent("research")
    you.take_back("sound-check")
    press("Return")
    you.reaches("instructions")
    assert "swap roles" in you.participant.passage.text
    view = you.participant.trial
    for count in ("Practice 1", "Round 1 of 2"):
        press("Return")
        you.reaches("trials", handed_over=True)
        assert view.count.text() == count and view.board.picture.target
        assert you.console.isVisible() and not you.console.isEnabled()
        press(CHORD)
        until(lambda: you.console.isEnabled() and you.window.isActiveWindow())
        press("S")
        you.sees(lambda: you.round.outcome == "skipped")
        if you.round.trial.practice:
            you.reaches("break")
    you.sees(lambda: view.description.instalments)
    assert view.board.picture.target is you.console.board.picture.target is None
    assert you.console.status.text() == "The computer describes"
    assert not you.round.target, "the window is not told the target"
    while view.board.marked != you.logged.round.target:
        press("PgDown")
    press("Return")
    you.reaches("before-questionnaire")
    assert you.round.first_try and you.console.isEnabled() and not you.participant.has_input
