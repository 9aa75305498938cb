"""Like `tests.support.pilot`, for the example `partner-switch` with its listening trials."""

import csv
import sys
from pathlib import Path

from pentogame.session.rounds import base
from tests.support.connected import committed
from tests.support.experimenter import click, press, until, wait
from tests.support.pilot import work_the_wizard_command


def run_session(you):
    resumes = you.window.setup_page.start.text() == "Resume"
    you.start()
    if resumes:
        interrupted = you.round.number
        press("Space")
        you.trial(interrupted + 1)
    while (stage := you.state.study.stage) != "debrief":
        if stage == "trials":
            play_trial(you)
        else:
            turn_page(you, stage)
    print("debrief", flush=True)


def turn_page(you, stage):
    window = you.participant
    if stage == "before-consent":
        you.consent("research")
    elif stage == "after-consent":
        you.take_back("sound-check")
    elif stage == "after-block-questions":
        you.take_back("block-instructions")
    elif stage in ("block-questions", "questionnaire"):
        form = window.block_questions if stage == "block-questions" else window.questionnaire
        if stage == "block-questions":
            click(form.pages[0].choices["Yes"])
        click(form.go_on)
    else:
        until(lambda: you.console.isEnabled() and you.window.isActiveWindow())
        press("Return")
    you.sees(lambda: you.state.study.stage != stage)
    if you.state.study.stage in ("block-questions", "after-block-questions", "questionnaire"):
        until(window.isActiveWindow)


def play_trial(you):
    you.sees(lambda: you.round and not you.round.outcome)
    number = you.round.number
    if you.round.stimulus:
        until(lambda: you.round.choices)
        print("shown", you.round.trial.number, flush=True)
        sys.stdin.readline()  # the test's moment to kill this program
        (text,) = you.participant.trial.description.instalments
        you.point_and_click(MEANINGS[text])
    else:
        until(lambda: you.console.isEnabled() and you.window.isActiveWindow())
        wait(0.3)
        if you.round.trial.number == 30:
            print("say the green one at the top", flush=True)
            you.sees(lambda: committed(you.round))
        you.pick_target()
    you.sees(lambda: you.round.number > number or you.state.study.stage != "trials")


if __name__ == "__main__":
    with Path(sys.argv[1]).with_name("trials.csv").open(encoding="utf-8") as file:
        MEANINGS = {row["description"]: row["target"] for row in csv.DictReader(file)}
    base.RESULT_SECONDS = 0.1
    work_the_wizard_command(run_session)
