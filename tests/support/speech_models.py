"""Folders laid out like Vosk models. They can be found and installed, but not loaded."""

import io
import zipfile

import pytest

FILES = ("am/final.mdl", "conf/mfcc.conf", "conf/model.conf", "graph/HCLr.fst", "graph/Gr.fst")


def model_shell(folder, files=FILES):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("weights")
    return folder


def zipped_shell(inside, files=FILES, weights=b"weights"):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in files:
            archive.writestr(f"{inside}/{name}".lstrip("/"), weights)
    return content.getvalue()


@pytest.fixture(autouse=True)
def user_home(monkeypatch, tmp_path_factory):
    """Hides the models that the user keeps where Vosk itself looks."""
    home = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.delenv("VOSK_MODEL_PATH", raising=False)
    return home
