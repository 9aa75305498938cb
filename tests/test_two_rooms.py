"""Two people and a host at three computers: real processes, each with its own sound server."""

import csv
from contextlib import ExitStack

import soundfile

from pentogame.game import events as ev
from pentogame.records.log import read_log
from tests.support.command import pentogame
from tests.support.computers import Computer
from tests.support.pairs import write_pair_study
from tests.support.virtual_microphone import VirtualMicrophone, wait_until
from tests.support.voices import say
from tests.support.wire import Wire

SEATS = ("participant", "partner")


def test_a_session_in_two_rooms_goes_from_consent_to_tables(tmp_path):
    description = say("the red cross at the top")
    study = write_pair_study(
        tmp_path,
        {"tentative_picks": "none"},
        trials={"practice": 0, "main": 1},
        questionnaire=None,
    )
    with ExitStack() as stack:
        *microphones, hosts = [VirtualMicrophone(headphones=True) for _ in range(3)]
        for microphone in (*microphones, hosts):
            stack.callback(microphone.close)
            microphone.start()
        arguments = ("wizard", study, "--host", "--listen", "127.0.0.1:0")
        host = Computer(tmp_path / "host", *arguments, microphone=hosts)
        stack.callback(host.kill)
        address, code = host.invitation()
        wire = Wire(address)
        stack.callback(wire.close)
        guests = []
        for seat, microphone in zip(SEATS, microphones, strict=True):
            arguments = ("join", wire.address, "--code", code, "--seat", seat)
            guests.append(Computer(tmp_path / seat, *arguments, microphone=microphone))
            stack.callback(guests[-1].kill)
        describer, matcher = guests

        for seat in SEATS:
            host.until("admit", seat)
        host.until("start", *SEATS)
        host.until("go_on", "before-consent")
        for guest in guests:
            guest.until("consent")
        for stage in ("after-consent", "sound-check", "instructions"):
            host.until("go_on", stage)

        matcher.until("trial")
        wire.cut()
        wait_until(lambda: "Paused" in describer.text(), "the neutral message")
        wire.mend()
        target = describer.until("trial")["target"]
        assert matcher.until("trial")["target"] != target
        microphones[0].play(description)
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

    log = read_log(tmp_path / "sessions" / "P001")
    assert log.state.end.completed
    assert {each.seat for each in log.events if isinstance(each, ev.ClockMeasured)} == set(SEATS)
    loudest = {each.by: soundfile.read(log.folder / each.file)[0].max() for each in log.state.audio}
    assert loudest["speaker"] > 0.1 > loudest["listener"]

    out = tmp_path / "tables"
    assert pentogame("export", tmp_path / "sessions", "--to", "csv", "--out", out).status == 0
    [row] = csv.DictReader((out / "rounds.csv").read_text("utf-8-sig").splitlines())
    assert (row["target"], row["outcome"]) == (target, "found")
    words = csv.DictReader((out / "words.csv").read_text("utf-8-sig").splitlines())
    assert any("cross" in word.values() for word in words)
