"""Sound and actions reach the host once and whole, whatever happens to the connection."""

import shutil
import time

import pytest

from pentogame.game import events as ev
from pentogame.link import channel
from pentogame.link.addresses import Address
from pentogame.session import commands
from pentogame.session.rooms import messages
from pentogame.session.rooms.hosting import devices
from pentogame.session.rooms.hosting.lobby import Lobby
from pentogame.speech.samples import RATE
from pentogame.study.participants.quality import quality_of
from tests.support.hosted import Visitor, holes
from tests.support.pairs import write_pair_study
from tests.support.studies import write_study
from tests.support.virtual_microphone import wait_until


def logged(hosted, kind):
    return [event for event in hosted.log.events if isinstance(event, kind)]


def spooled(home):
    return list(home.rglob("*.pcm"))


def playing(hosted, *seats, hear=False):
    guests = [hosted.admit(seat) for seat in seats]
    hosted.start(hear)
    hosted.consent()
    hosted.go_to_trials()
    return guests


def test_no_sound_is_kept_or_sent_before_consent(hosting, tmp_path, own_data_folder):
    hosted = hosting(write_pair_study(tmp_path))
    first, second = hosted.admit("participant"), hosted.admit("partner")
    hosted.start(hear=True)
    hosted.leave()
    first.mirror.send(commands.Consent(research=True, share_audio=True))
    wait_until(lambda: hosted.log.state.study.consent, "one consent")
    time.sleep(0.3)
    assert not spooled(own_data_folder) and not list(tmp_path.rglob("*.wav"))
    assert not second.sent(messages.Voice)
    assert not any(beat.take for guest in (first, second) for beat, _ in guest.sent(messages.Beat))

    second.mirror.send(commands.Consent(research=True, share_audio=True))
    wait_until(lambda: hosted.stage == "after-consent", "both")
    hosted.leave()
    for guest, other in ((first, "listener"), (second, "speaker")):
        voices = wait_until(lambda guest=guest: guest.sent(messages.Voice), "the other's voice")
        assert {voice.by for voice, _ in voices} == {other}


@pytest.mark.parametrize("silently", [False, True])
def test_a_cut_pauses_the_trial_and_loses_nothing(
    hosting, tmp_path, own_data_folder, monkeypatch, silently
):
    hosted = hosting(write_pair_study(tmp_path))
    _, matcher = playing(hosted, "participant", "partner")
    piece = matcher.state.round.scene.ids[0]
    wait_until(lambda: matcher.sent(messages.Beat)[-1][0].stored, "the first sound")

    with monkeypatch.context() as patch:
        patch.setattr(channel, "SILENCE_SECONDS", 0.6)
        time.sleep(0.15)
        hosted.wire.cut(silently)
        cut = hosted.wizard.now()
        matcher.mirror.send(commands.Select(round=1, piece=piece))
        clicked = hosted.wizard.now()
        wait_until(lambda: hosted.wizard.state.waits_for_connection, "the pause")
        wait_until(lambda: matcher.phase == "away", "the guest to notice")
    hosted.wire.mend()
    [selected] = wait_until(lambda: logged(hosted, ev.Selected), "the click")
    assert cut - 0.1 < selected.at < clicked + 0.1 and selected.t > selected.at
    assert not hosted.wizard.state.paused and hosted.wizard.state.round.number == 1
    assert not matcher.sent(messages.Voice)
    assert {each.reason for each in matcher.mirror.history if isinstance(each, ev.Paused)} <= {""}

    closed = hosted.wizard.now()
    hosted.wizard.close()
    wait_until(lambda: not spooled(own_data_folder), "the guests to delete their sound")
    assert len(logged(hosted, ev.Selected)) == 1
    for audio in hosted.log.state.audio:
        silent, end = holes(hosted.log.folder, audio)
        assert [start for start, _ in silent] in ([], [audio.start]) and end >= closed


@pytest.mark.parametrize("had_arrived", [False, True])
def test_a_line_outlasts_its_guests_program_and_counts_once(
    hosting, tmp_path, own_data_folder, monkeypatch, had_arrived
):
    hosted = hosting(write_pair_study(tmp_path, {"chat": True}))
    guest, _ = playing(hosted, "participant", "partner")
    if had_arrived:
        monkeypatch.setattr(guest.relay, "take", lambda told: False)  # the answer is lost
    else:
        hosted.wire.cut()
        wait_until(lambda: guest.phase == "away", "the guest to notice")
    guest.mirror.send(commands.Chat(round=1, text="the bird"))
    wait_until(lambda: len(logged(hosted, ev.Messaged)) == had_arrived, "the line")
    guest.close()
    assert list(own_data_folder.rglob("unsent.json"))

    hosted.wire.mend()
    guest = hosted.guests["participant"] = Visitor("participant", hosted.wire.address)
    wait_until(lambda: hosted.all_present and guest.state.round, "the guest to be back")
    guest.mirror.send(commands.Chat(round=1, text="on one leg"))
    wait_until(lambda: len(guest.state.round.messages) > 1, "both lines")
    assert [line.text for line in logged(hosted, ev.Messaged)] == ["the bird", "on one leg"]
    wait_until(lambda: not list(own_data_folder.rglob("unsent.json")), "the lines to be deleted")


@pytest.mark.parametrize(("killed", "kind"), [(False, "late-sound"), (True, "gap")])
def test_late_sound_is_a_dropout_only_if_some_is_missing(
    hosting, tmp_path, own_data_folder, monkeypatch, killed, kind
):
    hosted = hosting(write_study(tmp_path))
    [guest] = playing(hosted, "participant")
    wait_until(lambda: any(guest.sent(messages.Beat)[-1][0].stored.values()), "the first sound")
    hosted.wire.cut()
    wait_until(lambda: guest.phase == "away", "the guest to notice")
    time.sleep(0.2)
    if killed:
        guest.close()
    time.sleep(0.4)
    back = hosted.wizard.now()
    # All that was spoken before this moment counts as late, however busy the computer is.
    monkeypatch.setattr(devices.GuestSource, "_is_late", lambda _, block: block.first < back * RATE)
    hosted.wire.mend()
    if killed:
        hosted.guests["participant"] = Visitor("participant", hosted.wire.address)
    [notice] = wait_until(lambda: [each for each in logged(hosted, ev.Notice) if each.end], "it")
    assert notice.kind == kind
    assert quality_of(hosted.log.events).audio_dropouts == killed
    assert (notice.start, notice.end) in [(each.start, each.end) for each in hosted.log.state.deaf]


def test_sound_arrives_after_its_session_and_host_have_gone(hosting, tmp_path, own_data_folder):
    hosted = hosting(write_study(tmp_path))
    [guest] = playing(hosted, "participant")
    wait_until(lambda: spooled(own_data_folder), "the first sound")
    hosted.wizard.send(commands.Pause(on=True))
    wait_until(lambda: logged(hosted, ev.Paused), "the pause")
    time.sleep(0.2)
    hosted.wizard.send(commands.Pause(on=False))
    [resumed] = wait_until(lambda: logged(hosted, ev.Resumed), "the end of the pause")
    hosted.wire.cut()
    time.sleep(0.4)
    closed = hosted.wizard.now()
    hosted.wizard.close()
    past = hosted.wizard.now() * RATE
    hosted.lobby.close()
    wait_until(lambda: max(guest._spool.ends().values()) > past, "sound past the end")
    guest.close()
    assert spooled(own_data_folder)

    hosted.lobby = Lobby(hosted.file, Address("127.0.0.1", 0))
    hosted.guests["participant"] = Visitor("participant", hosted.lobby.door.address)
    wait_until(lambda: not spooled(own_data_folder), "the rest of the sound")
    [audio] = hosted.log.state.audio
    silent, end = holes(hosted.log.folder, audio)
    assert (
        silent[-1][0] < resumed.t - 0.1 and resumed.t - 0.01 < silent[-1][1] < closed < end + 0.01
    )

    hosted.start()
    assert hosted.log.state.audio[-1].start > end
    assert hosted.wizard.state.paused.reason == "restart"


def test_late_sound_never_reaches_a_withdrawn_session(hosting, tmp_path, own_data_folder):
    hosted = hosting(write_study(tmp_path))
    playing(hosted, "participant")
    wait_until(lambda: spooled(own_data_folder), "the first sound")
    hosted.wire.cut()
    time.sleep(0.2)
    hosted.wizard.close()
    shutil.rmtree(hosted.wizard.folder)
    hosted.wire.mend()
    wait_until(lambda: not spooled(own_data_folder), "the guest to drop its sound")
    assert not hosted.wizard.folder.exists()


def test_a_wizard_elsewhere_hears_the_participant_and_picks(hosting, tmp_path):
    hosted = hosting(write_study(tmp_path))
    participant, wizard = playing(hosted, "participant", "wizard", hear=True)
    target = participant.state.round.target
    assert wizard.state.round.target != target
    wizard.mirror.send(commands.Act(round=1, action="select", piece=target))
    wizard.mirror.send(commands.Act(round=1, action="confirm"))
    wait_until(lambda: participant.state.rounds[0].outcome == "found", "the result")
    assert all(acted.at <= acted.t for acted in logged(hosted, ev.WizardActed))
    wait_until(lambda: wizard.sent(messages.Voice), "the participant's voice")
    assert not participant.sent(messages.Voice)
