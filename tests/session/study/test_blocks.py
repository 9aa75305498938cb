import csv

import pytest

from pentogame.game import events as ev
from pentogame.session import commands
from tests.support.command import pentogame
from tests.support.lab import Lab
from tests.support.paths import SAMPLES
from tests.support.studies import write_study

SAMPLE = SAMPLES / "study-2" / "study.toml"


def step(lab):
    """Do the next thing that the two people would."""
    state = lab.journal.state
    if state.paused:
        lab.send(commands.Pause(on=False))
    elif lab.stage == "consent":
        lab.send(commands.Consent(research=True, share_audio=True))
    elif lab.stage == "trials" and state.round.outcome:
        lab.wait(1.6)
    elif lab.stage == "trials":
        lab.say("the one I mean")
        lab.pick()
        lab.wait(0.6)
    elif lab.stage == "block-questions":
        answer = "Easy" if state.study.partner == "Sam" else "Hard"
        lab.send(commands.AnswerQuestion(question="effort", answer=answer))
        lab.leave()
    else:
        lab.leave()


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("killed_after", [None, *range(4, 23)])
def test_blocks_run_to_the_tables_wherever_the_program_is_killed(tmp_path, killed_after):
    lab = Lab(SAMPLE, tmp_path / "P001")
    events = []
    for number in range(60):
        if lab.stage == "debrief":
            break
        if number == killed_after:
            events = lab.events
            lab = Lab(SAMPLE, tmp_path / "P001")
        step(lab)
    events = [*events, *lab.events]
    pages = [(e.stage, e.block) for e in events if isinstance(e, ev.StageEntered) and e.block]
    assert list(dict.fromkeys(pages)) == [
        ("new-partner", 1),
        ("before-block-questions", 1),
        ("block-questions", 1),
        ("after-block-questions", 1),
        ("block-break", 2),
        ("new-partner", 2),
        ("block-instructions", 2),
        ("before-block-questions", 2),
        ("block-questions", 2),
    ]
    assert [e.partner for e in events if isinstance(e, ev.PartnerChanged)] == ["Sam", "Robin"]
    assert pentogame("export", lab.folder, "--to", "csv", "--out", tmp_path / "out").status == 0
    rounds = [row for row in table(tmp_path / "out" / "rounds.csv") if row["outcome"] == "found"]
    columns = ("list_row", "target", "item", "item_score", "partner")
    assert sorted(tuple(row[column] for column in columns) for row in rounds) == [
        ("2", "A", "warm-up", "0", ""),
        ("3", "red X", "Kreuz", "1", "Sam"),
        ("4", "blue T", "Möbel", "2", "Sam"),
        ("5", "red X", "Kreuz", "3", "Robin"),
        ("6", "blue T", "Möbel", "4", "Robin"),
    ]
    assert [row["trial"] for row in rounds] == list("12345")
    answers = table(tmp_path / "out" / "questionnaire.csv")
    assert [(row["block"], row["answer"]) for row in answers] == [("1", "Easy"), ("2", "Hard")]


def test_each_partner_remembers_only_their_own_trials(tmp_path):
    names = ["Sam", "Robin", "Sam"]
    path = write_study(
        tmp_path,
        trials={"practice": 0, "main": 6},
        conditions=[{"name": name} for name in "abc"],
        blocks=[{"name": number, "partner": name} for number, name in enumerate(names, 1)],
    )
    lab = Lab(path, tmp_path / "P001").begin()
    known = {}
    while lab.stage != "before-questionnaire":
        known[lab.round.number] = len(lab.learner.lessons)
        step(lab)
    assert list(known.values()) == [0, 1, 0, 1, 2, 3]
