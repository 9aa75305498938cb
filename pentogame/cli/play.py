"""`pentogame play`: open the game."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from pentogame.cli import options
from pentogame.errors import InputError
from pentogame.resolve.registry import RESOLVER_NAMES

_USUAL_ROUNDS = 20


def play(
    board: Annotated[
        str | None,
        typer.Option(
            metavar="B",
            help="pentomino (the default), pentomino-plain, tangram or tangram-classic; "
            "with --model, one that it knows, or its own figures.",
        ),
    ] = None,
    language: options.Language = None,
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Keep this player's words for their next game."),
    ] = None,
    rounds: Annotated[
        int, typer.Option(metavar="N", min=1, max=10_000, help="How many rounds to play.")
    ] = _USUAL_ROUNDS,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed deals the same game.")
    ] = None,
    input: Annotated[
        str, typer.Option(metavar="mic|typed|FILE.wav", help="A sound file plays at its own speed.")
    ] = "mic",
    engine: options.Engine = "auto",
    resolver: options.ResolverName = "default",
    model: options.ModelFolder = None,
    figures: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Play with your own pictures: SVG, PNG, JPEG or WebP."),
    ] = None,
    adapt: options.Adapt = True,
    swap_roles: Annotated[
        bool,
        typer.Option("--swap-roles", help="Take turns: the computer describes every second piece."),
    ] = False,
    challenge: Annotated[
        bool, typer.Option("--challenge", help="Play on while it grows harder, for a best score.")
    ] = False,
    speak: Annotated[
        bool, typer.Option("--speak/--no-speak", help="Say questions and descriptions aloud.")
    ] = True,
    audio: Annotated[
        bool, typer.Option("--audio/--no-audio", help="Record the audio beside the log.")
    ] = True,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the session goes.")] = None,
    start: Annotated[bool, typer.Option("--start", help="Skip the start screen.")] = False,
) -> None:
    """Play the game. This is what `pentogame` does when given no command."""
    if challenge and rounds != _USUAL_ROUNDS:
        raise InputError("--challenge goes on until your lives run out, so leave out --rounds")
    if figures and (model or board):
        raise InputError(
            "--figures brings its own board and model, so leave out --board and --model"
        )

    from concurrent.futures import ThreadPoolExecutor

    from pentogame.ui.display import display_problem

    # The display is checked in a separate process, so the check can run during the imports.
    display_check = ThreadPoolExecutor(1).submit(display_problem)

    from pentogame.resolve.manifest import model_folder
    from pentogame.scene.boards import BOARDS
    from pentogame.scene.figures import read_figures
    from pentogame.session.play.boards import model_boards
    from pentogame.session.play.setup import GameSetup
    from pentogame.speech.engines import ENGINES

    pictures = read_figures(figures) if figures else None
    boards_of_model, _ = model_boards(model, pictures)
    boards = boards_of_model | BOARDS
    if board is None:
        board = next(iter(boards_of_model))
    board = options.one_of("--board", board, tuple(boards))
    if pictures:
        language = options.one_of("--language", language or "en", ("en", "de"))
    else:
        language = model_folder(boards[board].family, language, model)[1].language
    if out and out.exists() and not out.is_dir():
        raise InputError(f"--out: {out} is a file, not a folder")
    setup = GameSetup(
        board=board,
        language=language,
        player=(player or "").strip() or None,
        rounds=rounds,
        seed=seed,
        input=_source(input),
        engine=options.one_of("--engine", engine, ENGINES),
        resolver=options.one_of("--resolver", resolver, RESOLVER_NAMES),
        model=model,
        adapt=adapt,
        out=out,
        record_audio=audio,
        swap_roles=swap_roles,
        challenge=challenge,
        speak=speak,
        figures=pictures,
    )
    if problem := display_check.result():
        raise InputError(problem)

    from pentogame.ui.play.window import run_game

    raise typer.Exit(run_game(setup, start))


def _source(given: str) -> Literal["mic", "typed"] | Path:
    if given.lower() == "mic":
        return "mic"
    if given.lower() == "typed":
        return "typed"
    from pentogame.speech.sound_files import check_sound_file

    if not Path(given).exists():
        raise InputError(f"--input: {given} is not mic, typed or a file that exists")
    check_sound_file(Path(given))
    return Path(given)
