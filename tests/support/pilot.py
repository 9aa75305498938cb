"""`python -m tests.support.pilot STUDY.toml`: `pentogame wizard`, worked up to the debrief.

It prints what the participant should say, and the test that started it speaks that.
"""

import os
import subprocess
import sys
import traceback

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from pentogame.cli.main import main
from pentogame.ui.study.window import StudyWindow
from tests.support.connected import committed
from tests.support.experimenter import Experimenter, click, press, until, wait
from tests.support.paths import ROOT
from tests.support.scenes import plain_description
from tests.support.voices import say


def run_session(e):
    window = e.window
    if window.setup_page.start.text() == "Resume":
        e.start()
        assert "resumed" in e.console.status.text()
        interrupted = e.round.number
        press("Space")
        e.trial(interrupted + 1)
    else:
        e.begin_trials()
    assert e.participant.isFullScreen() and e.participant.screen() is not window.screen()
    while e.state.study.stage != "before-questionnaire":
        if e.state.study.stage == "break":
            press("Return")
            e.reaches("trials")
            e.sees(lambda: not e.round.outcome)
        play_trial(e)
    e.hand_over("questionnaire")
    form = e.participant.questionnaire
    click(form.pages[0].choices["Yes"])
    for _ in form.pages:
        click(form.go_on)
    e.reaches("debrief", handed_over=True)
    print("debrief", flush=True)


def play_trial(e):
    shown, number = e.participant.trial.board.picture, e.round.number
    wait(0.3)
    print("say", plain_description(shown.scene.piece(shown.target)), flush=True)
    e.sees(lambda: committed(e.round) and e.console.heard.text())
    print("heard", e.round.trial.number, flush=True)
    sys.stdin.readline()  # the test's moment to kill this program
    e.pick_target()
    e.sees(lambda: e.round.number > number or e.state.study.stage != "trials")


def work_the_wizard_command(work):
    def run_or_die():
        try:
            (window,) = (w for w in app.topLevelWidgets() if isinstance(w, StudyWindow))
            experimenter = Experimenter(window)
            until(lambda: window.setup_page.who.count())
            work(experimenter)
        except BaseException:
            traceback.print_exc()
            os._exit(1)

    app = QApplication([])
    QTimer.singleShot(0, run_or_die)
    sys.argv = ["pentogame", "wizard", sys.argv[1], "--participant", "P001"]
    main()


def run_wizard(study, microphone, stop_at, stop_signal, pilot="tests.support.pilot"):
    """For the test's own process. It sends the signal when the pilot prints `stop_at`."""
    with subprocess.Popen(
        [sys.executable, "-m", pilot, study],
        cwd=ROOT,
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=tests/data/two-screens.json"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as child:
        try:
            for line in map(str.strip, child.stdout):
                if line == stop_at:
                    child.send_signal(stop_signal)
                    break
                if line.startswith("say "):
                    microphone.play(say(line.removeprefix("say ")), wait=False)
                else:
                    print(file=child.stdin, flush=True)
            return child.wait(20)
        finally:
            child.kill()


if __name__ == "__main__":
    work_the_wizard_command(run_session)
