"""A player's adaptation, loaded from their profile and saved to it after every change."""

from pathlib import Path

from pentogame.errors import InputError
from pentogame.game.events import Notice
from pentogame.resolve.model import Model
from pentogame.session.journal import Journal
from pentogame.session.play.adaptation import Adaptation
from pentogame.session.play.profiles import profile_path, read_profile, write_profile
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
            self._write(folder / PROFILE_COPY)

    def save(self) -> None:
        if self._path:
            self._write(self._path)

    def _write(self, path: Path) -> None:
        try:
            write_profile(path, self._player, self.adaptation.rounds)
        except OSError as error:
            message = f"Your words cannot be saved in {path}: {error.strerror}."
            self._journal.emit(Notice(kind="profile-failed", message=message))
