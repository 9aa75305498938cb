"""A player's adaptation, loaded from their profile and saved to it after every change."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game.events import Notice
from pentogame.resolve.model import Model
from pentogame.session.journal import Journal
from pentogame.session.play.adaptation import Adaptation
from pentogame.session.play.profiles import (
    ProfileChange,
    change_profile,
    profile_path,
    read_profile,
    write_profile,
)
from pentogame.session.play.setup import GameSetup

PROFILE_COPY = "player.json"


class PlayerWords:
    def __init__(self, setup: GameSetup, family: str, model: Model) -> None:
        self._player = (setup.player or "").strip() if setup.adapt else ""
        self._path = profile_path(self._player, setup.language, family) if self._player else None
        rounds, self._trouble = [], None
        try:
            if self._path and self._path.exists():
                rounds = read_profile(self._path).rounds
        except InputError as error:
            # The file is left as it is, in case it can be mended or a newer program wrote it.
            self._path, self._trouble = None, f"Your words are not loaded or saved. {error}"
        self._unsaved: list[ProfileChange] = []
        describer = None
        if setup.swap_roles:
            from pentogame.describe.stored import load_describer

            describer = load_describer(family, setup.language, setup.model)
        self.adaptation = Adaptation(model, rounds, on=setup.adapt, describer=describer)

    def enter(self, journal: Journal, folder: Path) -> None:
        """Keep a copy of what was known at the start, so that the beliefs can be reproduced."""
        self._journal = journal
        if self._trouble:
            journal.emit(Notice(kind="profile-failed", message=self._trouble))
        if self.adaptation.rounds:
            with self._reporting_failure(folder):
                write_profile(folder / PROFILE_COPY, self._player, self.adaptation.rounds)

    def save(self, change: ProfileChange) -> None:
        """A change that cannot be saved now is tried again with the next."""
        if self._path is None:
            return
        self._unsaved.append(change)
        with self._reporting_failure(self._path):
            while self._unsaved:
                change_profile(self._path, self._player, self._unsaved[0])
                self._unsaved.pop(0)

    @contextmanager
    def _reporting_failure(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (OSError, InputError) as error:
            cause = f"{path}: {error.strerror}." if isinstance(error, OSError) else error
            message = f"Your words cannot be saved. {cause}"
            self._journal.emit(Notice(kind="profile-failed", message=message))
