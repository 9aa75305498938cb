"""The models with which a recorded session can be gone over again."""

from dataclasses import dataclass
from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.examples import speaker_of
from pentogame.records.log import Log
from pentogame.resolve.examples import Example
from pentogame.resolve.stored import StoredModel, load_model
from pentogame.scene.figures import FAMILY_PREFIX, figures_in
from pentogame.session.play.profiles import PROFILE_COPY, read_profile


@dataclass(frozen=True)
class Models:
    by_family: dict[str, StoredModel]
    cautions: tuple[str, ...]


def logged_resolver(log: Log) -> str:
    return log.header.resolver or "default"


def known_at_start(log: Log) -> list[Example]:
    """The rounds that the player's profile held when the session began."""
    profile = log.folder / PROFILE_COPY
    return read_profile(profile).rounds if profile.exists() else []


def models_for(log: Log, resolver: str, folder: Path | None = None) -> Models:
    """Load a model for each family of pieces, from `folder` or else the shipped ones.

    A lab's pictures get a model from the names in the session's copy of them.
    Raises InputError if none suits any round.
    """
    found = {}
    faults = []
    for family in dict.fromkeys(played.scene.family for played in log.state.rounds):
        try:
            figures = figures_in(log.folder) if family.startswith(FAMILY_PREFIX) else None
            found[family] = load_model(resolver, family, log.header.language, folder, figures)
        except InputError as error:
            faults.append(str(error).replace("name it with --model", "choose it under Model"))
    if not found:
        raise InputError(
            f"The model does not suit: {faults[0]}" if faults else "This session has no rounds."
        )
    cautions = [f"Some rounds are left out: {fault}" for fault in faults]
    logged = log.header.model
    # A folder can be renamed, so only the digests count.
    labels = [stored.label for stored in found.values()]
    others = [label for label in labels if label.split()[-1] not in (logged or "")]
    if logged and others and resolver == log.header.resolver:
        cautions.append(
            f"The session was played with the model “{logged}”. This is “{', '.join(others)}”, "
            "so its beliefs can differ from the logged ones."
        )
    if any(speaker_of(log) in stored.manifest.speakers for stored in found.values()):
        cautions.append("This model was trained on this speaker, which flatters it here.")
    elif any(
        log.header.credit in stored.manifest.credits and not stored.manifest.speakers
        for stored in found.values()
    ):  # the shipped models name their corpora, and no speakers
        cautions.append("This model was trained on this corpus, which may flatter it here.")
    return Models(found, tuple(cautions))
