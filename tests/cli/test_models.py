"""`pentogame models`, with a server on loopback in place of the models' site."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from pentogame.errors import InputError
from pentogame.locations import COMMAND
from pentogame.speech import vosk_install
from pentogame.speech.engines import choose_engine
from pentogame.speech.vosk_models import DOWNLOADS, models_folder
from tests.support.command import pentogame, refusal
from tests.support.speech_models import FILES, model_shell, user_home, zipped_shell  # noqa: F401
from tests.support.voices import korean_model  # noqa: F401

GERMAN = DOWNLOADS["de"]
WHOLE = zipped_shell(GERMAN, weights=bytes(100_000))


@pytest.fixture(autouse=True)
def site(monkeypatch):
    """Gives the same answer to any request. `cut` is how many bytes it fails to send."""
    site = SimpleNamespace(status=200, content=WHOLE, cut=0, asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path)
            self.send_response(site.status)
            self.send_header("Content-Length", str(len(site.content)))
            self.end_headers()
            self.wfile.write(site.content[: len(site.content) - site.cut])

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *arguments: None  # a client may hang up
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(vosk_install, "SITE", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield site
        server.shutdown()


@pytest.fixture
def any_model_loads(monkeypatch):
    monkeypatch.setattr("pentogame.speech.vosk_recogniser.Vosk", lambda folder: None)


def installed():
    return sorted(p.relative_to(models_folder()).as_posix() for p in models_folder().glob("*/*"))


def test_a_download_shows_progress_and_is_then_listed_as_in_use(site):
    assert f"not installed: {COMMAND} models install de" in pentogame("models", "list").out
    result = pentogame("models", "install", "DE")
    folder = models_folder() / "de" / GERMAN
    assert (result.status, result.out) == (0, f"Installed {folder}\n")
    assert "Downloading" in result.err and site.asked == [f"/{GERMAN}.zip"]
    listing = pentogame("models", "list").out
    assert f"de  Vosk, {folder} (in use)" in listing and "en-pentomino" in listing


def test_installing_makes_vosk_the_automatic_choice(site):
    site.content = zipped_shell(DOWNLOADS["en"])
    assert pentogame("models", "install").status == 0
    assert DOWNLOADS["en"] in choose_engine("auto", "en").label
    assert "built in (in use)" not in pentogame("models", "list").out


def test_progress_rises_to_the_total():
    steps = []
    vosk_install.install_vosk_model("de", lambda done, total: steps.append((done, total)))
    assert steps == sorted(steps) and len(set(steps)) > 5
    assert steps[-1] == (len(WHOLE), len(WHOLE))


def test_a_cancelled_download_leaves_nothing():
    def cancel(done, total):
        raise InputError("cancelled")

    with pytest.raises(InputError, match="cancelled"):
        vosk_install.install_vosk_model("de", cancel)
    assert not list(models_folder().iterdir())


@pytest.mark.parametrize("inside", ["", f"{GERMAN}/{GERMAN}", "Größe 模型"])
def test_the_model_is_found_wherever_the_zip_keeps_it(site, inside, tmp_path, monkeypatch):
    monkeypatch.setenv("PENTOGAME_HOME", str(tmp_path / "Jürgen [1]"))
    site.content = zipped_shell(inside)
    assert pentogame("models", "install", "de").status == 0
    assert (choose_engine("auto", "de").model_folder / "am/final.mdl").is_file()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 404}, "the server answered 404"),
        ({"cut": 1000}, "broke off"),
        ({"content": WHOLE[:-1000]}, "half downloaded"),
        ({"content": WHOLE[:500] + b"x" + WHOLE[501:]}, "Bad CRC"),
        ({"content": b"<html>Log in to the network</html>"}, "cannot unzip"),
        ({"content": zipped_shell(GERMAN, FILES[1:])}, "am/final.mdl is missing"),
    ],
)
def test_a_failed_download_names_the_cause_and_keeps_the_old_model(site, fault, cause):
    model_shell(models_folder() / "de" / "old")
    vars(site).update(fault)
    message = refusal("models", "install", "de")
    assert cause in message and vosk_install.SITE in message
    assert installed() == ["de/old"] and len(list(models_folder().iterdir())) == 1


def test_a_new_model_replaces_the_old_one():
    model_shell(models_folder() / "de" / "old")
    pentogame("models", "install", "de")
    assert installed() == [f"de/{GERMAN}"]


def test_a_model_beyond_the_limit_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(vosk_install, "LARGEST_MODEL", 1000)
    assert "room for only" in refusal("models", "install", "de")


def test_other_languages_need_a_model_of_ones_own(site):
    assert "install fr --from" in refusal("models", "install", "fr")
    assert "not a language code" in refusal("models", "install", "German")
    assert not site.asked


@pytest.mark.skipif(os.name == "nt", reason="Vosk cannot open such a path on Windows")
def test_a_real_model_is_installed_from_a_nested_folder(korean_model, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PENTOGAME_HOME", str(tmp_path / "Jürgen"))
    (tmp_path / "받은 파일").mkdir()
    (tmp_path / "받은 파일" / "model").symlink_to(korean_model)
    assert pentogame("models", "install", "--from", tmp_path / "받은 파일").status == 0
    assert installed() == ["ko/vosk-model-ko"]
    assert (korean_model / "am/final.mdl").is_file()


def test_an_own_model_takes_its_language_from_its_name(tmp_path, any_model_loads):
    (tmp_path / "download (1).zip").write_bytes(WHOLE)
    assert pentogame("models", "install", "--from", tmp_path / "download (1).zip").status == 0
    nameless = model_shell(tmp_path / ".mine")
    assert "does not tell its language" in refusal("models", "install", "--from", nameless)
    assert pentogame("models", "install", "sv", "--from", nameless).status == 0
    assert installed() == [f"de/{GERMAN}", "sv/mine"]


def test_an_own_model_that_vosk_cannot_load_is_not_installed(tmp_path):
    damaged = model_shell(tmp_path / "mine")
    assert f"{damaged}: Vosk cannot load" in refusal("models", "install", "de", "--from", damaged)
    assert installed() == []


def test_the_list_says_what_is_wrong_with_a_model():
    model_shell(models_folder() / "de" / GERMAN, FILES[:-1])
    listing = pentogame("models", "list").out
    assert "graph/Gr.fst is missing" in listing and "models install de" in listing
