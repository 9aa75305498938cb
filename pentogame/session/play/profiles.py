"""Named players' profiles.

A profile keeps the player's rounds, not weights. So it serves every resolver, and still holds
after the models have been retrained.
"""

import hashlib
import shutil
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pentogame.dialogue.lessons import without_chat
from pentogame.dialogue.reader import reader_for
from pentogame.errors import InputError
from pentogame.locations import data_folder
from pentogame.resolve.examples import Example
from pentogame.session.journal import Journal
from pentogame.session.learner import without_word
from pentogame.storage import file_lock, file_name_part, read_record, replace_file

PROFILE_FORMAT = 1
PROFILE_COPY = "player.json"
"""In a session's folder: what was known at its start, so that its beliefs can be reproduced."""
MAX_ROUNDS = 500
"""Only the latest are kept, for each language and family of pieces."""
_WAIT_SECONDS = 5


class _Heading(BaseModel):
    format: int = PROFILE_FORMAT
    player: str


class Profile(_Heading):
    rounds: list[Example]


def player_folder(player: str) -> Path:
    # The digest keeps "a/b" and "a-b" apart; case and spacing make no new player.
    name = " ".join(unicodedata.normalize("NFKC", player).casefold().split())
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return data_folder() / "players" / f"{file_name_part(name)}-{digest}"


def profile_path(player: str, language: str, family: str) -> Path:
    return player_folder(player) / f"{file_name_part(language)}-{file_name_part(family)}.json"


def read_profile(path: Path) -> Profile:
    return read_record(path, Profile, PROFILE_FORMAT)


def write_profile(path: Path, player: str, rounds: list[Example]) -> None:
    profile = Profile(player=player, rounds=rounds[-MAX_ROUNDS:])
    replace_file(path, profile.model_dump_json(exclude_none=True).encode())


def list_players() -> list[str]:
    """The players whose words or bests are stored, the latest first."""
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
    if player_folder(player).exists():
        shutil.rmtree(player_folder(player))


def _as_lessons(rounds: list[Example], language: str) -> list[Example]:
    """A profile may hold every word that was said. The file stays so, but chat teaches nothing."""
    reader = reader_for(language) if rounds else None
    return [without_chat(each, reader) for each in rounds] if reader else rounds


class ProfileKeeper:
    """Keeps a player's profile up to date through one game. With no name, it keeps nothing."""

    def __init__(self, player: str | None, language: str, family: str) -> None:
        self.known: list[Example] = []
        """The player's rounds as the game began."""
        self._player = (player or "").strip()
        self._path = profile_path(self._player, language, family) if self._player else None
        self._trouble: str | None = None
        self._unsaved: list[Callable[[list[Example]], list[Example]]] = []
        try:
            self.known = _as_lessons(self._stored_rounds(), language)
        except InputError as error:
            # The file is left as it is, in case it can be mended or a newer program wrote it.
            self._path = None
            self._trouble = f"Your words are not loaded or saved. {error}"

    def join(self, journal: Journal, folder: Path) -> None:
        """Report troubles to this session from now on, and leave a copy in its folder."""
        self._journal = journal
        if self._trouble:
            journal.notice("profile-failed", self._trouble)
        if self.known:
            with self._reporting_failure(folder):
                write_profile(folder / PROFILE_COPY, self._player, self.known)

    def add(self, lessons: list[Example]) -> None:
        self._save(lambda rounds: rounds + lessons)

    def forget(self, word: str | None) -> None:
        self._save(lambda rounds: without_word(rounds, word))

    def _save(self, change: Callable[[list[Example]], list[Example]]) -> None:
        """Change the rounds as they are stored now, since another game may have saved meanwhile.

        A change that cannot be saved is tried again with the next.
        """
        if self._path is None:
            return
        self._unsaved.append(change)
        lock = self._path.with_suffix(".lock")
        with self._reporting_failure(self._path), file_lock(lock, _WAIT_SECONDS):
            rounds = self._stored_rounds()
            for unsaved in self._unsaved:
                rounds = unsaved(rounds)
            write_profile(self._path, self._player, rounds)
            self._unsaved.clear()

    def _stored_rounds(self) -> list[Example]:
        return read_profile(self._path).rounds if self._path and self._path.exists() else []

    @contextmanager
    def _reporting_failure(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (OSError, InputError) as error:
            cause = f"{path}: {error.strerror}." if isinstance(error, OSError) else error
            self._journal.notice("profile-failed", f"Your words cannot be saved. {cause}")
