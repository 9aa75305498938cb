import plistlib

import pytest

from pentogame.study.file.synced_folders import syncing_service
from tests.support.command import pentogame
from tests.support.studies import write_study


@pytest.mark.parametrize(
    ("folder", "service"),
    [
        ("OneDrive/Dokumente", "OneDrive"),
        ("OneDrive - Universität Bielefeld/Documents", "OneDrive"),
        ("Library/CloudStorage/OneDrive-Personal", "OneDrive"),
        ("Library/CloudStorage/GoogleDrive-ada@example.org", "Google Drive"),
        ("Library/CloudStorage/Box-Box", "Box"),
        ("Library/Mobile Documents/com~apple~CloudDocs", "iCloud"),
        ("iCloudDrive", "iCloud"),
        ("Dropbox (Lab)", "Dropbox"),
        ("Meine Ablage", "Google Drive"),
        ("Nextcloud2", "Nextcloud"),
        ("Documents", None),
        ("dropbox_study", None),
    ],
)
def test_a_service_is_known_by_its_folders_name(tmp_path, folder, service):
    assert syncing_service(tmp_path / folder / "pilot" / "sessions") == service


def test_a_folder_of_any_name_is_known_by_what_the_service_leaves(tmp_path, monkeypatch):
    (tmp_path / ".dropbox").mkdir()  # its settings, which lie outside what it syncs
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / ".sync_0a1b2c.db").touch()
    monkeypatch.setenv("OneDriveCommercial", str(tmp_path / "work"))
    assert syncing_service(tmp_path / "lab" / "pilot") == "Nextcloud or ownCloud"
    assert syncing_service(tmp_path / "work" / "pilot") == "OneDrive"
    assert syncing_service(tmp_path / "pilot") is None


def test_a_link_into_a_synced_folder_is_followed(tmp_path):
    (tmp_path / "Dropbox").mkdir()
    (tmp_path / "studies").symlink_to(tmp_path / "Dropbox")
    assert syncing_service(tmp_path / "studies" / "pilot") == "Dropbox"


def test_documents_on_macos_is_synced_only_if_the_finder_says_so(tmp_path):
    settings = tmp_path / "Library" / "Preferences" / "com.apple.finder.plist"
    settings.parent.mkdir(parents=True)
    chosen = {"FXICloudDriveDocuments": True, "FXICloudDriveDesktop": False}
    settings.write_bytes(plistlib.dumps(chosen, fmt=plistlib.FMT_BINARY))
    assert syncing_service(tmp_path / "Documents" / "pilot") == "iCloud"
    assert syncing_service(tmp_path / "Desktop" / "pilot") is None


def test_the_commands_warn_of_synced_data_and_of_a_synced_study(tmp_path):
    synced = tmp_path / "OneDrive" / "pilot"
    assert "voices and answers would be uploaded" in pentogame("study", "new", synced).err
    assert "voices and answers" in pentogame("study", "preview", synced / "study.toml").err
    apart = write_study(synced, out=str(tmp_path / "local"))
    assert "saved elsewhere" in pentogame("study", "preview", apart).err
    assert "seems to sync" not in pentogame("study", "preview", write_study(tmp_path)).err
