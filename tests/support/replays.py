"""A study's session with something of everything for a replay to show."""

from pentogame.game import events as ev
from tests.support.lab import Lab
from tests.support.studies import write_study


def eventful_study(folder):
    """Round 1 has a wrong pick, and round 2 a flag."""
    lab = Lab(write_study(folder / "study"), folder / "P01").begin()
    lab.say("the one at the top")
    lab.wait(1)
    lab.pick(lab.wrong)
    lab.wait(1.6)
    lab.play_trials()
    lab.journal.emit(ev.Flagged(round=2, reason="<b>coughed</b>"))
    lab.journal.close()
    return lab.folder
