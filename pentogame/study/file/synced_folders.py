"""Notices a study in a folder that a cloud service copies off the computer."""

import os
import plistlib
import re
from pathlib import Path

# The names that each service gives its folder, in English and German.
_FOLDER_NAMES = {
    "OneDrive": r"OneDrive( ?- ?.+)?",
    "iCloud": r"iCloud ?Drive|Mobile Documents",
    "Dropbox": r"Dropbox( \(.+\)|-.+)?|.+ Dropbox",
    "Google Drive": r"Google ?Drive(-.+)?|My Drive|Shared drives|Meine Ablage|Geteilte Ablagen",
    "Nextcloud": r"Nextcloud(\d+|-.+)?",
    "ownCloud": r"ownCloud(\d+| ?- ?.+)?|sciebo",
}
# The hidden files that the services keep at the top of a synced folder, whatever its name.
_MARKERS = {
    ".dropbox.cache": "Dropbox",
    ".tmp.driveupload": "Google Drive",
    ".tmp.drivedownload": "Google Drive",
    ".sync_*.db": "Nextcloud or ownCloud",
    "._sync_*.db": "Nextcloud or ownCloud",
}
_ONEDRIVE_VARIABLES = ("OneDrive", "OneDriveConsumer", "OneDriveCommercial")


def sync_caution(study_file: Path, data: Path) -> str | None:
    if service := syncing_service(data):
        return (
            f"{service} seems to sync {data}, so participants’ voices and answers would be "
            "uploaded, and a withdrawal would not delete the service’s copies. Unless your consent "
            "text covers that, move the study or set `out` to a folder that is not synced."
        )
    if service := syncing_service(study_file.parent):
        return (
            f"{service} seems to sync the study’s folder. The sessions are saved elsewhere, but "
            "exports and models that you put there would be uploaded."
        )
    return None


def syncing_service(folder: Path) -> str | None:
    """Return the name of the service that syncs the folder, which need not exist yet.

    Some services follow links, so the path is tried both with and without resolving them.
    """
    for path in (Path(os.path.realpath(folder)), Path(os.path.normpath(folder.absolute()))):
        for above in (path, *path.parents):
            if service := _service_at(above):
                return service
    return None


def _service_at(folder: Path) -> str | None:
    if any(folder == Path(os.environ.get(name, "")) for name in _ONEDRIVE_VARIABLES):
        return "OneDrive"
    for service, names in _FOLDER_NAMES.items():
        if re.fullmatch(names, folder.name, re.IGNORECASE):
            return service
    if folder.parent.parts[-2:] == ("Library", "CloudStorage"):  # where macOS puts any service
        return folder.name.partition("-")[0]
    try:
        if folder.name in ("Desktop", "Documents") and _icloud_syncs(folder):
            return "iCloud"
        return next((name for marker, name in _MARKERS.items() if any(folder.glob(marker))), None)
    except OSError:  # a folder above the study need not be readable
        return None


def _icloud_syncs(folder: Path) -> bool:
    """Return whether iCloud syncs Desktop or Documents. Only the Finder's settings say so."""
    settings = folder.parent / "Library" / "Preferences" / "com.apple.finder.plist"
    try:
        return bool(plistlib.loads(settings.read_bytes()).get(f"FXICloudDrive{folder.name}"))
    except (OSError, plistlib.InvalidFileException):
        return False
