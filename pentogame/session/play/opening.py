"""Opens a game: loads its models and the player's words, begins its log and starts to listen."""

import random
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.locations import recordings_folder
from pentogame.records.folders import new_session_folder
from pentogame.resolve.stored import load_model
from pentogame.scene.boards import board_named
from pentogame.session.host import Host
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.play.boards import model_boards
from pentogame.session.play.game import Game
from pentogame.session.play.profiles import ProfileKeeper
from pentogame.session.play.setup import GameSetup
from pentogame.session.prompter import Prompter
from pentogame.speech.loudspeaker import Loudspeaker
from pentogame.storage import file_name_part

if TYPE_CHECKING:
    from pentogame.describe.vocabulary import Vocabulary
    from pentogame.session.microphone import Microphone


def open_game(setup: GameSetup, host: Host) -> Game:
    started = datetime.now().astimezone()
    host.clock.restart()
    boards, figures = model_boards(setup.model, setup.figures)
    board = boards.get(setup.board) or board_named(setup.board)
    family = board.family
    stored = load_model(setup.resolver, family, setup.language, setup.model, figures)
    vocabulary = _load_vocabulary(setup, family)
    profile = ProfileKeeper(setup.player if setup.adapt else None, setup.language, family)
    describing = {family: vocabulary} if vocabulary and setup.swap_roles else {}
    learner = Learner({family: stored.model}, describing, profile.known)

    name = file_name_part(f"{started:%Y-%m-%d_%H%M%S}_{setup.player or setup.board}")
    folder = new_session_folder(setup.out or recordings_folder(), name)
    if figures and figures.family == family:
        figures.copy_to(folder)
    journal = host.open_journal(folder)
    journal.emit(
        ev.SessionStarted(
            kind="play",
            language=setup.language,
            speaker=setup.player,
            started=started.isoformat(timespec="milliseconds"),
            board=setup.board,
            seed=random.randrange(1_000_000) if setup.seed is None else setup.seed,
            rounds=None if setup.challenge else setup.rounds,
            resolver=setup.resolver,
            model=stored.label,
            adapt=setup.adapt,
            swap_roles=setup.swap_roles,
            converses=True,
            challenge=setup.challenge,
        )
    )
    profile.join(journal, folder)

    microphone = _listen(setup, host, journal)
    hinter = None
    if microphone and microphone.ear.recogniser:
        from pentogame.session.hints import Hinter

        hinter = Hinter(microphone.ear.recogniser, vocabulary, figures)
    ear = microphone.ear if microphone else None
    prompter = Prompter(journal, Loudspeaker(None), setup.voice, ear)
    prompter.switch_voice(setup.speak)
    host.speak_through(prompter)
    return Game(
        journal,
        learner,
        board=board,
        profile=profile,
        microphone=microphone,
        hinter=hinter,
        prompter=prompter,
    )


def _load_vocabulary(setup: GameSetup, family: str) -> "Vocabulary | None":
    """The computer needs it to describe. The recogniser's hints can do without."""
    if setup.input == "typed" and not setup.swap_roles:
        return None
    from pentogame.describe.stored import load_vocabulary
    from pentogame.session.hints import vocabulary_for_hints

    load = load_vocabulary if setup.swap_roles else vocabulary_for_hints
    return load(family, setup.language, setup.model)


def _listen(setup: GameSetup, host: Host, journal: Journal) -> "Microphone | None":
    """None if the player types, by choice or because nothing can be heard."""
    if setup.input == "typed":
        journal.emit(ev.InputChosen(source="typed"))
        return None
    from pentogame.speech.engines import choose_engine
    from pentogame.speech.sources import FileSource, MicrophoneSource

    source = (
        FileSource(setup.input)
        if isinstance(setup.input, Path)
        else MicrophoneSource(setup.microphone)
    )
    try:
        recogniser = choose_engine(setup.engine, setup.language, setup.speech_model).load()
        microphone = host.listen(source, recogniser)
    except InputError as error:
        journal.emit(ev.InputChosen(source="typed"))
        journal.notice("no-voice", f"{error} You can type instead.")
        return None
    microphone.record(setup.record_audio)
    return microphone
