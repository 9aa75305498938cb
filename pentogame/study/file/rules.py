"""The rules that hold between a study's keys, and for the files that they name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from string import Formatter

from pentogame.errors import InputError
from pentogame.game.state import CONVERSATION_LANGUAGES
from pentogame.locations import COMMAND
from pentogame.resolve.manifest import model_folder, needs_no_training, read_manifest
from pentogame.scene.figures import FIGURES_BOARD
from pentogame.study.design import Question, Study
from pentogame.study.file.complaints import unknown_key
from pentogame.study.file.partner_rules import check_partners
from pentogame.study.file.source import Fault, Key
from pentogame.study.lists import block_count
from pentogame.study.schedule import described_trials, families, study_boards
from pentogame.study.texts import interface_texts
from pentogame.study.trial_list.rows import PRACTICE_BLOCK, TrialList
from pentogame.study.trial_list.shuffling import crowding_target


def check_study(study: Study) -> None:
    """Raise a `Fault` for the first rule that the study breaks."""
    _check_unique(study.boards, ("boards",))
    _check_unique([condition.name for condition in study.conditions], ("conditions",), "name")
    _check_unique([prompt.key for prompt in study.prompts], ("prompts",), "key")
    _check_unique([prompt.when for prompt in study.prompts], ("prompts",), "when")
    _check_questions(study.questionnaire, ("questionnaire",))
    _check_labels(study)
    check_figures(study)
    if study.trial_list:
        _check_listed_trials(study, study.trial_list)
    else:
        _check_drawn_trials(study)
    check_partners(study)
    _check_conditions(study)
    _check_blocks(study)
    _check_models(study)
    _check_describers(study)
    _check_files(study)


@contextmanager
def blaming(*key: str | int) -> Iterator[None]:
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


def _check_questions(questions: Sequence[Question], key: Key) -> None:
    _check_unique([question.id for question in questions], key, "id")
    for index, question in enumerate(questions):
        _check_unique(question.choices, (*key, index, "choices"))
        if len(question.choices) == 1:
            cause = 'give at least two, each in quotes of its own: ["Yes", "No"]'
            raise Fault((*key, index, "choices"), cause)


def _check_blocks(study: Study) -> None:
    _check_unique([block.name for block in study.blocks], ("blocks",), "name")
    if study.trial_list:
        names = list(dict.fromkeys(trial.block for trial in study.trial_list.trials))
    else:
        names = [PRACTICE_BLOCK] if study.trials.practice else []
        names += [str(number) for number in range(1, block_count(study) + 1)]
        names += [condition.name for condition in study.conditions]
    partners: dict[str, str] = {}
    for index, block in enumerate(study.blocks):
        if block.name.casefold() not in map(str.casefold, names):
            cause = f"there is no block {block.name!r}; choose from {', '.join(names)[:300]}"
            raise Fault(("blocks", index, "name"), cause)
        _check_questions(block.questions, ("blocks", index, "questions"))
        if block.partner:
            spelling = partners.setdefault(block.partner.casefold(), block.partner)
            if spelling != block.partner:
                raise Fault(("blocks", index, "partner"), f"it is spelt {spelling!r} above")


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


def check_figures(study: Study) -> None:
    if study.figures is None:
        if FIGURES_BOARD in study.boards:
            raise Fault(("boards",), 'this board needs a folder of pictures: figures = "FOLDER"')
        if study.figure_count:
            raise Fault(("figure_count",), 'it needs a folder of pictures: figures = "FOLDER"')
        return
    if FIGURES_BOARD not in study.boards and not study.trials.file:
        raise Fault(("figures",), f'no board shows them. Add "{FIGURES_BOARD}" to boards')
    with blaming("figures"):
        figures = study.read_figures()
    if study.figure_count and study.figure_count > len(figures.names):
        cause = f"it is {study.figure_count}, and the folder has only {len(figures.names)} figures"
        raise Fault(("figure_count",), cause)


def _check_listed_trials(study: Study, listed: TrialList) -> None:
    if study.trials.order != "shuffled":
        return
    for number in range(1, listed.list_count + 1):
        for name, trials in listed.blocks(number).items():
            if name != PRACTICE_BLOCK and (target := crowding_target(trials)):
                rows = [trial.row for trial in trials if trial.target == target]
                raise InputError(
                    f"{listed.path}, row {rows[-1]}, column target: {target!r} is the target in "
                    f"{len(rows)} of the {len(trials)} trials of block {name}, so it would come up "
                    'twice running. Add other targets, or set order = "fixed".'
                )


def _check_drawn_trials(study: Study) -> None:
    main = study.trials.main
    repeats = study.trials.repeats
    blocks = block_count(study)
    block_size, rest = divmod(main, blocks)
    if rest:
        each = "condition and board" if study.design == "within" else "board"
        options = " or ".join(str(n * blocks) for n in (block_size, block_size + 1) if n)
        cause = f"{main} cannot be shared equally among {blocks} blocks, one for each {each}"
        raise Fault(("trials", "main"), f"{cause}. Try {options}")
    if study.trials.targets == "growing" and (repeats or study.trials.same_pieces):
        cause = "it decides which pieces come up and how often. Leave out repeats and same_pieces"
        raise Fault(("trials", "targets"), cause)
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
        if study.trial_list:
            continue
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
        with blaming("model"):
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
    with blaming("conditions", index, "swap_roles"):
        for family in families(study):
            load_describer(family, study.language, study.model)


def families_without_model(study: Study) -> Iterator[str]:
    for family in families(study):
        # With no names it knows nothing yet, which is of no use beside a wizard.
        is_of_use = study.figures and (study.resolver_listens or study.read_figures().aliases)
        if is_of_use and needs_no_training(study.resolver, family, study.model):
            continue
        try:
            model_folder(family, study.language, study.model)
        except InputError:
            yield family


def _check_files(study: Study) -> None:
    from pentogame.speech.sound_files import check_sound_file
    from pentogame.speech.vosk_models import model_inside

    for index, prompt in enumerate(study.prompts):
        if prompt.sound:
            with blaming("prompts", index, "sound"):
                check_sound_file(prompt.sound)
    if study.speech_model:
        with blaming("speech_model"):
            model_inside(study.speech_model)
    with blaming("out"):
        existing = next(place for place in (study.out, *study.out.parents) if place.exists())
        if not existing.is_dir():
            raise Fault(("out",), f"{existing} is a file, not a folder")
