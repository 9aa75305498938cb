"""Model folders: the sample of each format, and what a damaged or unsuitable one is told."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from pentogame.errors import InputError
from pentogame.resolve import stored
from pentogame.resolve.examples import Example
from pentogame.resolve.manifest import MODEL_FORMAT
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.resolve.stored import load_model
from tests.support.paths import SAMPLES
from tests.support.scenes import SCENE, best_after

each_resolver = pytest.mark.parametrize("name", RESOLVER_NAMES)


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SAMPLES / f"model-{MODEL_FORMAT}", tmp_path / "model"))


def complaint(folder, name="default", family="pentomino", language="en"):
    with pytest.raises(InputError) as refusal:
        load_model(name, family, language, folder)
    return str(refusal.value)


def rewrite_manifest(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@each_resolver
@pytest.mark.parametrize("version", range(1, MODEL_FORMAT + 1))
def test_a_model_of_every_format_still_resolves_and_learns(version, name):
    loaded = load_model(name, "pentomino", "en", SAMPLES / f"model-{version}")
    assert loaded.manifest.format == version
    resolver = loaded.model.resolver()
    assert best_after(resolver, "the blue cross") == "blue-X"
    resolver.learn(Example(SCENE, ["the", "red", "hammer"], "red-T"))
    assert best_after(resolver, "the red hammer") == "red-T"


def test_the_label_tells_arrays_apart(folder):
    labels = {load_model(name, "pentomino", "en", folder).label for name in RESOLVER_NAMES}
    assert len(labels) == 3
    assert all(label.startswith("model ") for label in labels)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"not an archive",
        lambda content: content[: len(content) // 2],
        lambda content: content[:200] + bytes(50) + content[250:],
    ],
    ids=["empty", "text", "cut off", "overwritten"],
)
@each_resolver
def test_a_damaged_file_is_named(folder, name, damage):
    path = folder / f"{name}.npz"
    path.write_bytes(damage(path.read_bytes()))
    assert complaint(folder, name).startswith(f"{path}: damaged model")


@each_resolver
def test_a_missing_or_shortened_array_is_damage(folder, name):
    path = folder / f"{name}.npz"
    with np.load(path) as archive:
        arrays = dict(archive)
    for key, array in arrays.items():
        np.savez(path, **{other: arrays[other] for other in arrays.keys() - {key}})
        assert "damaged model" in complaint(folder, name), key
        if array.size:
            np.savez(path, **arrays | {key: array.ravel()[:-1]})
            assert "damaged model" in complaint(folder, name), key


def test_a_missing_file_is_named(folder):
    (folder / "wac.npz").unlink()
    assert "wac.npz" in complaint(folder, "wac")
    (folder / "model.json").unlink()
    assert "not a model folder" in complaint(folder)


def test_arrays_beyond_the_limit_are_not_unpacked(folder, monkeypatch):
    monkeypatch.setattr(stored, "MAX_MODEL_BYTES", 1000)
    assert "more than 1,000 bytes" in complaint(folder)


def test_a_damaged_manifest_is_named(folder):
    rewrite_manifest(folder, rounds="many")
    assert "model.json: damaged: rounds" in complaint(folder)
    (folder / "model.json").write_text('{"format": 1, "langu')
    assert "model.json: damaged" in complaint(folder)


def test_a_newer_format_asks_for_an_update(folder):
    rewrite_manifest(folder, format=MODEL_FORMAT + 1, families={"changed": "since"})
    assert "Update pentogame" in complaint(folder)


def test_another_language_or_board_is_refused(folder):
    assert "for the language 'en', not 'de'" in complaint(folder, language="de")
    assert "for pentomino pieces, not for a tangram board" in complaint(folder, family="tangram")
    assert "no shipped model" in complaint(None, language="fr")


def test_an_unknown_resolver_is_told_the_choices(folder):
    assert "default, bayes, wac" in complaint(folder, "best")
