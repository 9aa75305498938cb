"""Two people and a host at three computers: real processes, each with its own sound server."""

import csv

import soundfile

from pentogame.game import events as ev
from pentogame.records.log import read_log
from tests.support.command import pentogame
from tests.support.computers import PEOPLE, Rooms
from tests.support.pairs import write_pair_study
from tests.support.virtual_microphone import wait_until
from tests.support.voices import say


def test_a_session_in_two_rooms_goes_from_consent_to_tables(tmp_path):
    description = say("the red cross at the top")
    study = write_pair_study(
        tmp_path,
        {"tentative_picks": "none"},
        trials={"practice": 0, "main": 1},
        questionnaire=None,
    )
    with Rooms(study) as rooms:
        rooms.begin_trials()
        host = rooms.host
        describer, matcher = guests = [rooms[seat] for seat in PEOPLE]
        rooms.wire.cut()
        wait_until(lambda: "Paused" in describer.text(), "the neutral message")
        rooms.wire.mend()
        target = describer.until("trial")["target"]
        assert matcher.until("trial")["target"] != target
        rooms.microphones["participant"].play(description)
        wait_until(lambda: "cross" in host.heard(), "the words to reach the console", 60)
        matcher.until("trial")
        matcher.choose(target)

        host.until("go_on", "before-questionnaire")
        wait_until(lambda: "another participant" in matcher.text(), "the debrief")
        host.until("go_on", "debrief")
        host.until("has_finished")
        wait_until(lambda: not list(tmp_path.rglob("*.pcm")), "the guests to delete their sound")
        assert host.stop() == 0
        wait_until(lambda: not list(tmp_path.rglob("seat.json")), "the guests to be dismissed")
        assert [guest.stop() for guest in guests] == [0, 0]

    log = read_log(rooms.folder)
    assert log.state.end.completed
    assert {each.seat for each in log.events if isinstance(each, ev.ClockMeasured)} == set(PEOPLE)
    loudest = {each.by: soundfile.read(log.folder / each.file)[0].max() for each in log.state.audio}
    assert loudest["speaker"] > 0.1 > loudest["listener"]

    out = tmp_path / "tables"
    assert pentogame("export", tmp_path / "sessions", "--to", "csv", "--out", out).status == 0
    [row] = csv.DictReader((out / "rounds.csv").read_text("utf-8-sig").splitlines())
    assert (row["target"], row["outcome"]) == (target, "found")
    words = csv.DictReader((out / "words.csv").read_text("utf-8-sig").splitlines())
    assert any("cross" in word.values() for word in words)
