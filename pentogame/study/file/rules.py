"""The rules that hold between a study's keys, and for the files that they name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from string import Formatter

from pentogame.game.state import CONVERSATION_LANGUAGES
from pentogame.errors import InputError
from pentogame.locations import COMMAND
from pentogame.resolve.manifest import model_folder, read_manifest
from pentogame.scene.figures import FIGURES_BOARD, read_figures
from pentogame.study.design import Study
from pentogame.study.file.complaints import unknown_key
from pentogame.study.file.source import Fault, Key
from pentogame.study.lists import block_count
from pentogame.study.schedule import described_trials, families, study_boards
from pentogame.study.texts import interface_texts


def check_study(study: Study) -> None:
    """Raise a `Fault` for the first rule that the study breaks."""
    _check_unique(study.boards, ("boards",))
    _check_unique([condition.name for condition in study.conditions], ("conditions",), "name")
    _check_unique([prompt.key for prompt in study.prompts], ("prompts",), "key")
    _check_unique([prompt.when for prompt in study.prompts], ("prompts",), "when")
    _check_unique([question.id for question in study.questionnaire], ("questionnaire",), "id")
    for index, question in enumerate(study.questionnaire):
        _check_unique(question.choices, ("questionnaire", index, "choices"))
        if len(question.choices) == 1:
            cause = 'give at least two, each in quotes of its own: ["Yes", "No"]'
            raise Fault(("questionnaire", index, "choices"), cause)
    _check_labels(study)
    _check_figures(study)
    _check_trials(study)
    _check_conditions(study)
    _check_models(study)
    _check_describers(study)
    _check_files(study)


@contextmanager
def _blaming(*key: str | int) -> Iterator[None]:
    """Turn an error in the block into a `Fault` of this key."""
    try:
        yield
    except InputError as error:
        raise Fault(key, error) from error
    except OSError as error:
        raise Fault(key, error.strerror) from error


def _check_unique(values: Sequence[str | None], key: Key, *field: str) -> None:
    seen = set()
    for index, value in enumerate(values):
        if value is not None:
            if value.casefold() in seen:
                raise Fault((*key, index, *field), f"{value!r} is given twice")
            seen.add(value.casefold())


def _check_labels(study: Study) -> None:
    default_labels = interface_texts(study.language)
    for name, label in study.labels.items():
        if name not in default_labels:
            raise Fault(("labels", name), unknown_key(name, tuple(default_labels)))
        try:
            fits = _placeholders(label) <= _placeholders(default_labels[name])
        except ValueError:
            fits = False
        if not fits:
            raise Fault(
                ("labels", name), f"it can have only the braces of {default_labels[name]!r}"
            )


def _placeholders(label: str) -> set[tuple[str | None, ...]]:
    """Return the label's placeholders, each with its format and conversion."""
    return {parts[1:] for parts in Formatter().parse(label) if parts[1] is not None}


def _check_figures(study: Study) -> None:
    if study.figures is None:
        if FIGURES_BOARD in study.boards:
            raise Fault(("boards",), 'this board needs a folder of SVG files: figures = "FOLDER"')
        if study.figure_count:
            raise Fault(("figure_count",), 'it needs a folder of SVG files: figures = "FOLDER"')
        return
    if FIGURES_BOARD not in study.boards:
        raise Fault(("figures",), f'no board shows them. Add "{FIGURES_BOARD}" to boards')
    with _blaming("figures"):
        figures = read_figures(study.figures)
    if study.figure_count and study.figure_count > len(figures.names):
        cause = f"it is {study.figure_count}, and the folder has only {len(figures.names)} figures"
        raise Fault(("figure_count",), cause)


def _check_trials(study: Study) -> None:
    main = study.trials.main
    repeats = study.trials.repeats
    blocks = block_count(study)
    block_size, rest = divmod(main, blocks)
    if rest:
        each = "condition and board" if study.design == "within" else "board"
        options = " or ".join(str(n * blocks) for n in (block_size, block_size + 1) if n)
        cause = f"{main} cannot be shared equally among {blocks} blocks, one for each {each}"
        raise Fault(("trials", "main"), f"{cause}. Try {options}")
    if repeats is None:
        return
    key = ("trials", "repeats")
    targets = block_size // repeats
    if block_size % repeats:
        raise Fault(key, f"a block has {block_size} trials, which is no multiple of {repeats}")
    if targets == 1 and repeats > 1:
        raise Fault(
            key, f"a block of {block_size} trials would have one target, {block_size} times running"
        )
    for name, board in study_boards(study).items():
        pieces = len(board.make_pieces(Random(0)))
        if targets > pieces:
            cause = f"a block needs {targets} targets, and the board {name} has {pieces} pieces"
            raise Fault(key, f"{cause}. Raise repeats, or leave it out")


def _check_conditions(study: Study) -> None:
    for index, condition in enumerate(study.conditions):
        if condition.highlight and condition.listener != "resolver":
            cause = 'it shows the resolver\'s guess, so it needs listener = "resolver"'
            raise Fault(("conditions", index, "highlight"), cause)
        if condition.questions and condition.listener != "resolver":
            cause = 'the resolver asks them, so it needs listener = "resolver"'
            raise Fault(("conditions", index, "questions"), cause)
        if condition.questions and study.language not in CONVERSATION_LANGUAGES:
            cause = "the resolver converses only in English and German"
            raise Fault(("conditions", index, "questions"), cause)
        if condition.swap_roles and condition.listener != "resolver":
            cause = 'the computer describes only where it also listens: listener = "resolver"'
            raise Fault(("conditions", index, "swap_roles"), cause)
        if condition.swap_roles and study.trials.main < 2 * block_count(study):
            cause = "a block has one trial, so the computer would get no turn. Raise trials.main"
            raise Fault(("conditions", index, "swap_roles"), cause)
        trials = described_trials(study, condition)
        if condition.wrong_picks > trials:
            cause = f"it is {condition.wrong_picks}, and the condition has only {trials} trials"
            if condition.swap_roles:
                cause += " that the participant describes"
            raise Fault(("conditions", index, "wrong_picks"), cause)


def _check_models(study: Study) -> None:
    if study.model:
        with _blaming("model"):
            language = read_manifest(study.model).language
            if language != study.language:
                raise Fault(("model",), f"it is for {language!r}, not {study.language!r}")
            if not (study.model / f"{study.resolver}.npz").is_file():
                raise Fault(("model",), f"{study.model} holds no {study.resolver} resolver")
    if not study.resolver_listens:
        return
    index = [condition.listener for condition in study.conditions].index("resolver")
    for family in families_without_model(study):
        raise Fault(
            ("model",) if study.model else ("conditions", index, "listener"),
            f"the resolver has no model for {family} pieces in the language {study.language!r}. "
            f"Let a wizard listen first, run `{COMMAND} train` on those sessions, and set "
            'model = "DIR"',
        )


def _check_describers(study: Study) -> None:
    if not study.swaps_roles:
        return
    from pentogame.describe.stored import load_describer

    index = [condition.swap_roles for condition in study.conditions].index(True)
    with _blaming("conditions", index, "swap_roles"):
        for family in families(study):
            load_describer(family, study.language, study.model)


def families_without_model(study: Study) -> Iterator[str]:
    for family in families(study):
        try:
            model_folder(family, study.language, study.model)
        except InputError:
            yield family


def _check_files(study: Study) -> None:
    from pentogame.speech.sound_files import check_sound_file
    from pentogame.speech.vosk_models import model_inside

    for index, prompt in enumerate(study.prompts):
        if prompt.sound:
            with _blaming("prompts", index, "sound"):
                check_sound_file(prompt.sound)
    if study.speech_model:
        with _blaming("speech_model"):
            model_inside(study.speech_model)
    with _blaming("out"):
        existing = next(place for place in (study.out, *study.out.parents) if place.exists())
        if not existing.is_dir():
            raise Fault(("out",), f"{existing} is a file, not a folder")
