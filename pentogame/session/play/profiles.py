"""Named players' profiles.

A profile keeps the player's rounds, not weights. So it serves every resolver, and still holds
after the models have been retrained.
"""

import hashlib
import shutil
import unicodedata
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pentogame.locations import data_folder
from pentogame.resolve.examples import Example
from pentogame.storage import file_lock, file_name_part, read_record, replace_file

PROFILE_FORMAT = 1
MAX_ROUNDS = 500
"""Only the latest are kept, for each language and family of pieces."""
_WAIT_SECONDS = 5

ProfileChange = Callable[[list[Example]], list[Example]]


class _Heading(BaseModel):
    format: int = PROFILE_FORMAT
    player: str


class Profile(_Heading):
    rounds: list[Example]


def _folder(player: str) -> Path:
    # The digest keeps "a/b" and "a-b" apart; case and spacing make no new player.
    name = " ".join(unicodedata.normalize("NFKC", player).casefold().split())
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return data_folder() / "players" / f"{file_name_part(name)}-{digest}"


def profile_path(player: str, language: str, family: str) -> Path:
    return _folder(player) / f"{file_name_part(language)}-{file_name_part(family)}.json"


def read_profile(path: Path) -> Profile:
    return read_record(path, Profile, PROFILE_FORMAT)


def write_profile(path: Path, player: str, rounds: list[Example]) -> None:
    profile = Profile(player=player, rounds=rounds[-MAX_ROUNDS:])
    replace_file(path, profile.model_dump_json(exclude_none=True).encode())


def change_profile(path: Path, player: str, change: ProfileChange) -> None:
    """Change the rounds as they are stored now, since another game may have saved meanwhile."""
    with file_lock(path.with_suffix(".lock"), _WAIT_SECONDS):
        stored = read_profile(path).rounds if path.exists() else []
        write_profile(path, player, change(stored))


def list_players() -> list[str]:
    """The players whose words are stored, the latest first."""
    paths = (data_folder() / "players").glob("*/*.json")
    players: dict[Path, str] = {}
    for path in sorted(paths, key=lambda path: -path.stat().st_mtime):
        try:
            if path.parent not in players:
                players[path.parent] = _Heading.model_validate_json(path.read_bytes()).player
        except (OSError, ValidationError):
            continue  # the game names the damage when this player next plays
    return list(players.values())


def forget_player(player: str) -> None:
    if _folder(player).exists():
        shutil.rmtree(_folder(player))
