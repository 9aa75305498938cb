"""`pentogame train` and `pentogame models rebuild`: make model folders."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pentogame.cli import options
from pentogame.cli.options import Words, wants_corrected
from pentogame.errors import InputError
from pentogame.resolve.registry import RESOLVER_NAMES, model_class

if TYPE_CHECKING:
    from pentogame.resolve.examples import Example
    from pentogame.resolve.manifest import KnownFigures, Manifest

Out = Annotated[Path, typer.Option(metavar="MODEL", help="The folder for the model.")]


def train(sessions: options.Sessions, out: Out, words: Words = "raw") -> None:
    """Train a model on sessions, for `--model`."""
    from pentogame.cli.sessions import examples_in
    from pentogame.records.ledger import note_product
    from pentogame.resolve.manifest import Manifest

    _check_destination(out)
    found = examples_in(sessions, wants_corrected(words))
    manifest = Manifest.describing(found.examples, found.languages[0], found.credits)
    manifest.figures = _copy_figures(sessions, found.examples, out)
    _train_into(out, manifest, found.examples, found.examples)
    note_product("model", out, manifest.speakers)


def rebuild(
    corpora: Annotated[
        Path,
        typer.Argument(
            metavar="CORPORA",
            help="The folder that holds pentoref, hawkins, kilogram, kth and refbank.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="In a checkout, assets/models.")],
) -> None:
    """Train the shipped models again, from the corpora and the model-written sources."""
    from pentogame.evaluate.parallel import in_parallel
    from pentogame.game.state import CONVERSATION_LANGUAGES
    from pentogame.speech.moonshine.word_pairs import SHIPPED_COUNTS
    from pentogame.training_data.recipes import CREDITS, expected_words

    if not corpora.is_dir():
        raise InputError(f"{corpora}: there is no such folder")
    tasks = [
        partial(_rebuild, language, family, corpora, out, credits)
        for (language, family), credits in CREDITS.items()
    ]
    tasks += [partial(_rebuild_reader, each, corpora, out) for each in CONVERSATION_LANGUAGES]
    in_parallel(tasks, "Training", jobs=2)
    expected_words(corpora).save(out / SHIPPED_COUNTS.name)


def _rebuild(language: str, family: str, corpora: Path, out: Path, credits: Iterable[str]) -> None:
    from pentogame.resolve.manifest import Manifest
    from pentogame.training_data.recipes import speakable_examples, training_examples

    examples = training_examples(language, family, corpora)
    manifest = Manifest(
        language=language, families=[family], rounds=len(examples), credits=list(credits)
    )
    speakable = speakable_examples(language, family, corpora)
    _train_into(out / f"{language}-{family}", manifest, examples, speakable)


def _rebuild_reader(language: str, corpora: Path, out: Path) -> None:
    from pentogame.dialogue.reader import reader_name
    from pentogame.training_data.recipes import descriptions_for_reader
    from pentogame.training_data.talk import train_reader

    reader = train_reader(language, descriptions_for_reader(language, corpora))
    out.mkdir(parents=True, exist_ok=True)
    reader.save(out / reader_name(language))


def _check_destination(out: Path) -> None:
    from pentogame.resolve.manifest import MANIFEST_NAME

    if out.exists() and not out.is_dir():
        raise InputError(f"--out: {out} is a file, not a folder")
    if not (out / MANIFEST_NAME).exists() and any(out.glob("*.npz")):
        raise InputError(f"--out: {out} holds arrays that are not a model's. Name another folder.")


def _copy_figures(
    sessions: Sequence[Path], examples: "Sequence[Example]", out: Path
) -> "KnownFigures | None":
    """Copy a lab's own figures from the sessions to the model, so that it can be played."""
    from pentogame.records.folders import find_sessions
    from pentogame.resolve.manifest import KnownFigures
    from pentogame.scene.figures import FAMILY_PREFIX, figures_in

    sets = Counter(
        example.scene.family
        for example in examples
        if example.scene.family.startswith(FAMILY_PREFIX)
    )
    if not sets:
        return None
    family = sets.most_common(1)[0][0]
    if len(sets) > 1:
        options.warn(f"there are {len(sets)} sets of figures; `play` gets the most used, {family}")
    for session in find_sessions(sessions):
        try:
            figures = figures_in(session)
        except InputError as error:
            options.warn(str(error))
            continue
        if figures and figures.family == family:
            break
    else:
        options.warn(f"no session holds its figures unchanged, so `play` cannot show {family}")
        return None
    figures.copy_to(out)
    rounds = [example for example in examples if example.scene.family == family]
    # A figure that nobody described could not be found.
    names = {example.scene.piece(example.target).shape for example in rounds}
    if len(names) < 2:
        names = {piece.shape for piece in rounds[0].scene.pieces}
    count = min(len(names), max(len(example.scene.pieces) for example in rounds))
    print(f"{out}: plays with {len(names)} of the {len(figures.names)} figures, {count} to a board")
    return KnownFigures(family=family, names=sorted(names), count=count)


def _train_into(
    out: Path, manifest: "Manifest", examples: "Sequence[Example]", speakable: "Sequence[Example]"
) -> None:
    from pentogame.cli.terminal import progress
    from pentogame.describe.phrasing import learn_phrasing
    from pentogame.describe.stored import save_phrasing
    from pentogame.resolve.default.model import DefaultModel
    from pentogame.resolve.stored import save_models
    from pentogame.training_data.recipes import worth_of_speaker

    names = progress(RESOLVER_NAMES, f"Training {out.name}")
    models = {name: model_class(name).fit(examples, manifest.language) for name in names}
    default = models["default"]
    assert isinstance(default, DefaultModel)
    phrasing = learn_phrasing(speakable, default.background, manifest.language, worth_of_speaker)
    if not phrasing.chunks:
        options.warn("no phrase was found that the computer could say, so it cannot swap roles")
    save_phrasing(out, phrasing)
    save_models(out, manifest, models)
    print(
        f"{out}: {', '.join(models)} for {' and '.join(manifest.families)} pieces in "
        f"{manifest.language}, from {len(examples):,} rounds",
        flush=True,
    )
