"""What each guest is sent, read after decryption, and what the host takes from it."""

import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.game import events as ev
from pentogame.link.channel import LinkError
from pentogame.session import commands
from pentogame.session.protocol import Request
from pentogame.session.rooms import messages
from pentogame.session.rooms.joining.spool import Spool
from tests.support.pairs import write_pair_study
from tests.support.studies import write_study
from tests.support.virtual_microphone import wait_until
from tests.support.voices import noise, save

NAMES = ("walrus", "teapot", "violin")
TAKE = "0" * 32


def traffic(guest):
    return b"".join(messages.packed(*each) for each in list(guest.received)).decode("latin-1")


def write_pictures(folder):
    folder.mkdir(parents=True)
    for size, name in enumerate(NAMES, 2):
        shape = f'<title>{name}</title><rect width="{size}" height="9"/>'
        (folder / f"{name}.svg").write_text(f'<svg viewBox="0 0 9 9">{shape}</svg>')


def events_as_seen(guest):
    """Without their times, and with each picture's random name replaced by what it shows."""
    lines = [line for told, _ in guest.sent(messages.Told) for line in told.reply.events]
    text = "\n".join(json.dumps(json.loads(line) | {"t": 0}) for line in lines)
    for picture, drawing in guest.sent(messages.Picture):
        text = text.replace(picture.name, drawing.hex()).replace(picture.family, "")
    return text


def test_a_matchers_traffic_is_the_same_whatever_the_target(hosting, tmp_path):
    seen = []
    for target in NAMES[:2]:
        folder = tmp_path / target
        write_pictures(folder / "pictures")
        (folder / "trials.csv").write_text(
            f"target,pieces,note\n{target},{'|'.join(NAMES)},{target}"
        )
        study = write_pair_study(
            folder,
            {"name": "secret-condition", "chat": True},
            format=2,
            seed=987654321,
            figures="pictures",
            boards=None,
            trials={"file": "trials.csv"},
        )
        hosted = hosting(study)
        describer, matcher = hosted.admit("participant"), hosted.admit("partner")
        hosted.start()
        hosted.consent()
        hosted.go_to_trials()
        seen.append(events_as_seen(matcher))
        assert len(matcher.sent(messages.Picture)) == 3
        hidden = (*NAMES, "secret-condition", "987654321", "P1", "understood", "Thank you for")
        assert [word for word in hidden if word in traffic(matcher)] == []

        [marked] = [
            each
            for each, _ in describer.sent(messages.Picture)
            if each.name == describer.state.round.target
        ]
        drawing = describer.relay.pictures[marked.family][marked.name]
        [same] = [each.name for each, shown in matcher.sent(messages.Picture) if shown == drawing]
        describer.mirror.send(commands.Chat(round=1, text="that one"))
        wait_until(lambda matcher=matcher: matcher.state.round.messages, "the description")
        matcher.mirror.send(commands.Pick(round=1, piece=same))
        wait_until(lambda matcher=matcher: matcher.state.round.outcome == "found", "the result")
        assert hosted.log.state.round.picks == (target,)
        hosted.close()
    assert seen[0] == seen[1]


def test_a_participant_learns_of_prompts_questions_and_debrief_only_in_their_time(
    hosting, tmp_path
):
    save(tmp_path / "fake-computer.wav", noise(0.2))
    prompts = [
        {"key": "F1", "text": "Which one?", "sound": "fake-computer.wav"},
        {"key": "F2", "text": "Never said"},
    ]
    hosted = hosting(write_study(tmp_path, prompts=prompts))
    guest = hosted.admit("participant")
    hosted.start()
    hosted.consent()
    hosted.go_to_trials()
    hosted.wizard.send(commands.Say(key="F1"))
    wait_until(lambda: guest.state.study.prompt, "the prompt")
    [(_, pcm)] = guest.sent(messages.Play)
    assert len(pcm) / 2 / messages.PLAYING_RATE == pytest.approx(0.2, abs=0.01)
    hidden = ("wizard", "fake-computer", "Never said", "understood", "not a computer", "pilot")
    assert [word for word in hidden if word in traffic(guest)] == []
    hosted.wizard.send(commands.Abandon())
    wait_until(lambda: hosted.stage == "before-questionnaire", "the end")
    hosted.leave()
    wait_until(lambda: "not a computer" in traffic(guest), "the debrief")


def test_an_applicant_is_told_nothing_and_can_be_refused(hosting, tmp_path):
    hosted = hosting(write_study(tmp_path))
    hosted.admit("participant")
    hosted.start()
    applicant = hosted.knock("wizard")
    wait_until(lambda: len(applicant.received) > 1, "some answers")
    hosted.lobby.applicants[0].admitted = False
    wait_until(lambda: applicant.phase == "over", "the refusal")
    assert "did not admit" in applicant.why_over
    assert all(each == messages.Beat(asked=each.asked) for each, _ in applicant.received[:-1])
    partner = hosted.knock("partner")
    wait_until(lambda: partner.why_over == "This study has no partner.", "the refusal")


def test_what_a_seat_may_not_send_is_refused(hosting, tmp_path):
    hosted = hosting(write_study(tmp_path))
    participant, wizard = hosted.admit("participant"), hosted.admit("wizard")
    hosted.start()
    hosted.leave()

    def ask(command):
        request = Request(window="w", seen=0, acknowledged=0, commands=(command,))
        return messages.Ask(run=TAKE, request=request)

    for guest, message, why in (
        (participant, ask(commands.Note(text="hello")), "“note”, which the participant may not"),
        (
            wizard,
            ask(commands.Consent(research=True, share_audio=True)),
            "which the wizard may not",
        ),
        (participant, messages.Sound(take=TAKE, first=0), "belongs to no recording"),
        (wizard, messages.Sound(take=TAKE, first=0), "“sound”, which the wizard may not"),
    ):
        wait_until(
            lambda guest=guest, message=message, why=why: (
                guest._post(message) or why in hosted.lobby.news
            ),
            why,
        )
    assert not any(isinstance(each, ev.Noted | ev.Consented) for each in hosted.log.events)


def test_leftover_sound_goes_to_no_other_host(tmp_path):
    Spool(tmp_path).add(TAKE, 5, b"\1\0" * 10)
    spool = Spool(tmp_path)
    assert TAKE not in spool.ends()
    spool.confirm(dict.fromkeys(spool.ends(), 10**6), None)
    assert spool.next_to_send() is None and spool.seconds
    spool.confirm({TAKE: 0}, None)
    assert spool.next_to_send() == (messages.Sound(take=TAKE, first=5), b"\1\0" * 10)


_PICK = commands.Pick(round=1, piece="p1", at=1.5, position=(0.5, 0.5))
_VALID = [
    messages.packed(each, b"\1\2")
    for each in (
        messages.Knock(seat="partner", computer="lab"),
        messages.Status(asked=1.0, run=TAKE, spooled={TAKE: 3}, played={"number": 1, "onset": 2.0}),
        messages.Ask(
            run=TAKE, request=Request(window="w", seen=0, acknowledged=0, commands=(_PICK,))
        ),
        messages.Sound(take=TAKE, first=16000),
        messages.Beat(asked=1.0, run=TAKE, stored={TAKE: 3}),
        messages.Told(run=TAKE, reply={"seen": 0}, brief={"prompts": [{"key": "F1", "text": "a"}]}),
    )
]
_ODD = [
    b"-1",
    b"1e999",
    b"NaN",
    b"9" * 400,
    b"null",
    b"[" * 999,
    b'"\\ud800"',
    b"{}",
    b"true",
    b'""',
]
_VALUE = re.compile(rb'(?<=:)("[^"]*"|[\w.]+)')


def mutated(chance, message):
    if chance.random() < 0.6:
        place = chance.choice(list(_VALUE.finditer(message)))
        return message[: place.start()] + chance.choice(_ODD) + message[place.end() :]
    start = chance.randrange(len(message))
    return (
        message[:start]
        + chance.randbytes(chance.randrange(3))
        + message[start + chance.randrange(4) :]
    )


def outcomes_of_reading(data):
    for read in (messages.read_from_guest, messages.read_from_host):
        try:
            message, payload = read(data)
        except LinkError:
            yield "refused"
        else:
            assert read(messages.packed(message, payload)) == (message, payload)
            yield "read"


def test_the_readers_read_or_refuse_whatever_comes():
    chance = random.Random(1)
    fuzzed = (mutated(chance, chance.choice(_VALID)) for _ in range(5000))
    outcomes = [outcome for data in fuzzed for outcome in outcomes_of_reading(data)]
    assert outcomes.count("read") > 300 and outcomes.count("refused") > 5000


@settings(max_examples=100)
@given(st.binary(max_size=200))
def test_noise_is_refused(data):
    assert set(outcomes_of_reading(data)) == {"refused"}
