"""Whatever a release has stored must open whole for ever, so never change a released sample.

The samples that are not opened here are opened by the tests of their own commands.
"""

import json
import shutil
from typing import get_args

import pytest

from pentogame.errors import InputError
from pentogame.game.events import Event
from pentogame.records.corrections.layers import with_newest_layer
from pentogame.records.examples import study_speaker
from pentogame.records.ledger import products
from pentogame.records.log import LOG_NAME, read_log
from pentogame.records.round_file import read_round_file
from pentogame.resolve.stored import load_model
from pentogame.scene.figures import read_figures
from pentogame.session.play.profiles import profile_path, read_profile
from pentogame.session.rooms.hosting.register import Seats
from pentogame.session.rooms.joining.locker import KeptSeat, Unsent
from pentogame.storage import read_record
from pentogame.study.participants.progress import TALLY_FORMAT, TrialCounts, trial_counts_of
from pentogame.study.participants.roster import read_roster
from tests.support.command import pentogame, refusal
from tests.support.paths import SAMPLES
from tests.support.scenes import belief_after

LOGS = sorted(SAMPLES.glob("*log-[0-9]"))


def stored(name):
    return json.loads((SAMPLES / name).read_text(encoding="utf-8"))


def holds(whole, part):
    """A later release may add keys, but must lose and change none."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("folder", LOGS, ids=lambda folder: folder.name)
def test_a_log_opens_with_every_key_of_every_line(folder):
    lines = (folder / LOG_NAME).read_text(encoding="utf-8").splitlines()
    for event, line in zip(read_log(folder).events, lines, strict=True):
        assert holds(event.model_dump(mode="json"), json.loads(line)), line


def test_the_logs_hold_every_kind_of_event():
    found = {type(event) for folder in LOGS for event in read_log(folder).events}
    assert found == set(get_args(get_args(Event)[0]))


@pytest.mark.parametrize(
    ("name", "kind"),
    [("seats-1.json", Seats), ("kept-seat-1.json", KeptSeat), ("unsent-1.json", Unsent)],
)
def test_a_seat_opens_with_every_key(name, kind):
    assert holds(read_record(SAMPLES / name, kind, 1).model_dump(mode="json"), stored(name))


def test_a_profile_opens_with_every_key():
    profile = read_profile(SAMPLES / "profile-1.json")
    assert holds(profile.model_dump(mode="json"), stored("profile-1.json"))


@pytest.mark.parametrize("name", stored("model-1-beliefs.json"))
@pytest.mark.parametrize("sample", ["model-1", "model-2"])
def test_a_model_believes_what_it_did_when_it_was_stored(sample, name):
    """Its weights rest on features, word lists and a phonetic code that are not stored with it."""
    resolver = load_model(name, "pentomino", "en", SAMPLES / sample).model.resolver()
    for text, belief in stored(f"{sample}-beliefs.json")[name].items():
        assert list(belief_after(resolver, text).values()) == pytest.approx(belief, abs=1e-4), text


def test_the_digests_by_which_stored_things_are_found_stay_the_same():
    assert read_figures(SAMPLES / "figures-1").family == "figures-72ef45364d"
    assert profile_path("Zoë B", "de", "tangram").parts[-2:] == (
        "zoë-b-0f9b6ebc",
        "de-tangram.json",
    )
    assert study_speaker("pilot", "P001", "2026-03-02T09:00:00+00:00") == "study:pilot:P001:ebeb4a"


def test_a_file_of_rounds_opens():
    typed, spoken = read_round_file(SAMPLES / "rounds-1.jsonl", pytest.fail)
    assert (typed.id, typed.speaker, typed.target) == ("r1", "s1", "p1")
    assert typed.turns[0].words == ["the", "red", "cross"]
    cross = typed.scene.piece("p1")
    assert (cross.x, cross.size, cross.rotation, cross.mirrored) == (0.25, 0.2, 90, True)
    assert (spoken.id, spoken.sounds) == (2, [SAMPLES / "log-1" / "audio.wav"])


def test_an_elan_export_comes_back_unless_it_is_newer(tmp_path):
    folder, path = shutil.copytree(SAMPLES / "log-1", tmp_path / "s"), tmp_path / "s.eaf"
    text = (SAMPLES / "export-1.eaf").read_text(encoding="utf-8").replace(">kreuz<", ">plus<")
    path.write_text(text.replace("pentogame export 1", "pentogame export 2"), encoding="utf-8")
    assert "format version 2" in refusal("correct", folder, path)
    path.write_text(text, encoding="utf-8")
    assert pentogame("correct", folder, path).status == 0
    assert with_newest_layer(read_log(folder)).state.rounds[0].tokens == ["ähm", "<sil>", "plus"]


def test_a_tally_is_what_its_log_gives(tmp_path):
    kept = read_record(SAMPLES / "tally-1.json", TrialCounts, TALLY_FORMAT)
    counted = trial_counts_of(shutil.copytree(SAMPLES / "study-log-1", tmp_path / "s"))
    assert kept.conditions and (kept.sha256, kept.conditions) == (
        counted.sha256,
        counted.conditions,
    )


def test_a_preview_says_what_it_said():
    """The sample keeps only the first trial."""
    shown = json.loads(pentogame("study", "preview", SAMPLES / "study-1.toml", "--json").out)
    assert holds(shown | {"trials": shown["trials"][:1]}, stored("preview-1.json"))


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("profile", read_profile),
        ("participants", lambda path: read_roster(path.parent)),
        ("ledger", lambda path: products()),
    ],
)
def test_a_newer_file_asks_for_an_update(name, read, own_data_folder):
    path = own_data_folder / f"{name}.json"
    path.write_text(json.dumps(stored(f"{name}-1.json") | {"format": 2}))
    with pytest.raises(InputError, match=r"format version 2.*Update pentogame"):
        read(path)
