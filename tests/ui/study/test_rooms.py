"""A host's and a guest's real windows, joined on loopback."""

import os
import socket
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QEvent, Qt

from pentogame.link.addresses import Address
from pentogame.records.log import read_log
from pentogame.session.play.setup import GameSetup
from pentogame.session.rooms.hosting.lobby import Lobby
from pentogame.study.file.reading import read_study
from pentogame.ui.play.window import GameWindow
from pentogame.ui.rooms.join_window import JoinWindow
from pentogame.ui.rooms.seats_panel import SeatsButton
from pentogame.ui.study.window import StudyWindow
from tests.support.command import refusal
from tests.support.experimenter import centre_of, click, press, send_mouse, until
from tests.support.studies import write_study


@pytest.fixture
def seated(qapp, microphone, tmp_path, monkeypatch):
    """Hosts a study, and has a guest fill in the form and be admitted. Gives both windows."""
    monkeypatch.setattr("pentogame.session.rounds.base.RESULT_SECONDS", 0.2)
    windows = []

    def seat(name, **study):
        path = write_study(tmp_path, **{"language": "de", "questionnaire": None} | study)
        host = StudyWindow(path, None, Lobby(read_study(path), Address("127.0.0.1", 0)))
        guest = JoinWindow()
        windows.extend([host, guest])
        host.show()
        guest.show()
        panel = host.setup_page.seats
        guest.form.address.setText(panel.address.text())
        guest.form.code.setText("12")
        click(guest.form.join)
        assert "6 digits" in guest.form.banner.message.text()
        guest.form.code.setText(panel.code.text())
        click(guest.form.seats.buttons[name])
        click(guest.form.join)
        until(panel.rows[name].admit.isVisible)
        assert not host.setup_page.start.isEnabled()
        click(panel.rows[name].admit)
        until(lambda: panel.rows[name].free.isVisible() and host.setup_page.start.isEnabled())
        click(host.setup_page.start)
        return host, guest

    yield seat
    for window in windows:
        window.close()
        window.deleteLater()


def go_on(console, stage):
    until(lambda: console.mirror.state.study.stage == stage and console.stage.go_on.isVisible())
    console.refresh()
    click(console.stage.go_on)


def consent(view):
    until(view.consent.isVisible)
    click(view.consent.research)
    click(view.consent.go_on)


def test_a_guest_listens_and_picks_among_the_labs_pictures(seated, tmp_path):
    (tmp_path / "pictures").mkdir()
    for name, colour in (("wall", "red"), ("sky", "blue")):
        drawing = f'<svg viewBox="0 0 9 9"><rect width="9" height="9" fill="{colour}"/></svg>'
        (tmp_path / "pictures" / f"{name}.svg").write_text(drawing)
    soundfile.write(tmp_path / "sky.wav", 0.2 * np.sin(np.arange(4000) / 3), 16000)
    (tmp_path / "trials.csv").write_text("target,pieces,sound\nsky,wall|sky,sky.wav\n")
    trials = {"file": "trials.csv", "preview": 0.4}
    host, guest = seated("participant", format=2, figures="pictures", trials=trials)
    assert host.seats == {}
    go_on(host.console, "before-consent")
    until(lambda: guest.view)
    consent(guest.view)
    for stage in ("after-consent", "instructions"):
        go_on(host.console, stage)
    board = guest.view.trial.board
    until(lambda: guest.view.mirror.state.round and guest.view.mirror.state.round.choices)

    def blue():
        image = board.grab().toImage()
        places = [centre_of(board, piece) for piece in board.picture.scene.ids]
        return [each for each in places if image.pixelColor(each).name() == "#0000ff"]

    until(blue)
    place = board.mapTo(guest.view, blue()[0])
    for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
        send_mouse(guest.view, kind, place, Qt.MouseButton.LeftButton)
    folder = host.host.folder
    for stage in ("before-questionnaire", "debrief"):
        go_on(host.console, stage)
    until(lambda: guest.guest.relay is None and host.summary_page.isVisible())
    played = read_log(folder).state.round
    assert (played.outcome, played.picks) == ("found", ("sky",))
    assert played.onset("board") + 0.39 <= played.onset("sound") < played.responses[0].at

    host.close()
    until(guest.form.isVisible)
    assert guest.form.banner.message.text() == "The host has closed the study."


def test_a_wizard_elsewhere_leaves_the_host_to_the_participant(seated):
    host, guest = seated("wizard", trials={"practice": 0, "main": 1})
    until(lambda: guest.console and guest.console.isVisible())
    go_on(guest.console, "before-consent")
    consent(host.participant)
    for stage in ("after-consent", "sound-check", "instructions"):
        go_on(guest.console, stage)
    until(lambda: guest.console.board.isVisible() and host.participant.trial.isVisible())
    assert host.isHidden()
    target = host.participant.mirror.state.round.target
    guest.console.controls.select(target)
    until(lambda: host.participant.mirror.state.round.question)


def test_a_partner_at_a_host_with_one_display_never_sees_the_console(seated):
    conditions = [{"name": "pair", "listener": "partner", "roles": "fixed"}]
    host, guest = seated("partner", conditions=conditions, trials={"practice": 0}, prompts=None)
    go_on(host.console, "before-consent")
    consent(host.participant)
    until(lambda: host.console.stage.consent.text() == "P001 has agreed. P002 has not answered.")
    assert host.isHidden()
    until(lambda: guest.view)
    consent(guest.view)
    until(lambda: host.console.mirror.state.study.stage == "after-consent")
    host.participant.chord_pressed.emit()
    go_on(host.console, "sound-check")
    until(host.isHidden)
    host.participant.chord_pressed.emit()
    go_on(host.console, "instructions")
    until(lambda: host.participant.pair.isVisible() and host.isHidden())
    assert host.participant.isFullScreen()
    guest.close()
    until(lambda: host.console.mirror.state.waits_for_connection)
    assert host.isHidden()
    host.participant.chord_pressed.emit()
    until(host.isVisible)

    code = host.lobby.door.guard.code
    seats = host.findChild(SeatsButton)
    click(seats)
    until(seats.dialog.isActiveWindow)
    press("Return")
    assert seats.dialog.isHidden() and host.lobby.door.guard.code == code


def listening_sockets():
    found = 0
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            if str(descriptor.readlink()).startswith("socket:"):
                with socket.socket(fileno=os.dup(int(descriptor.name))) as copy:
                    found += copy.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN)
    return found


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="it reads Linux's list of files")
def test_nothing_listens_unless_the_study_is_hosted(lab, tmp_path):
    before = listening_sockets()
    lab().start()
    assert listening_sockets() == before
    lobby = Lobby(read_study(tmp_path / "study.toml"), Address("127.0.0.1", 0))
    assert listening_sockets() == before + 1
    lobby.close()
    assert listening_sockets() == before
    assert "needs --host" in refusal("wizard", tmp_path / "study.toml", "--listen", "127.0.0.1")


def test_the_start_screen_leads_to_joining_and_back(shown, microphone, tmp_path):
    home = shown(GameWindow(GameSetup(input="typed", out=tmp_path)))
    press("Ctrl+J")
    until(lambda: isinstance(home.switcher.window, JoinWindow))
    home.switcher.window.close()
    until(home.isVisible)
