"""What TAKE and TAKE-CV share: a TextGrid per recording, and a few files per episode."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pentogame.errors import InputError
from pentogame.records.corpora.rounds import (
    CorpusPick,
    CorpusRound,
    CorpusSession,
    CorpusToken,
    SessionReader,
    UnusableRoundError,
    in_reading_order,
    with_pauses,
)
from pentogame.records.files import find_files
from pentogame.records.textgrids import Interval, read_tiers, within
from pentogame.scene.pieces import Piece, Scene
from pentogame.storage import read_bytes, read_text
from pentogame.words.tokens import Token


@dataclass(frozen=True)
class Dialect:
    """The ways in which TAKE and TAKE-CV differ."""

    title: str
    folder: str
    """The name of the corpus's folder in the PentoRef release."""
    recording_name: str
    """A pattern for a TextGrid's name. Its first group is the speaker."""
    text_tier: str
    words_of: Callable[[Interval], list[Token]]
    pieces_of: Callable[[Element], list[Piece]]
    """Reads a scene's pieces, and raises ValueError for a damaged scene."""


def recording_readers(source: Path, dialect: Dialect) -> list[SessionReader]:
    """Return a reader for each recording. One without a transcript has only skipped rounds."""
    source = _own_folder(source, dialect)
    grids = find_files(source, "*.TextGrid")
    names = [re.fullmatch(dialect.recording_name, grid.stem.lower()) for grid in grids]
    if not any(names):
        raise InputError(
            f"{grids[0]}: no recording of {dialect.title} has a name like this. "
            "Is this that corpus's folder?"
        )
    episode_files: dict[str, Path] = {}
    for path in find_files(source, "r*_*.xml", "r*-final-selected.txt", "r*-landmark.txt"):
        if episode_files.setdefault(path.name.lower(), path) != path:
            raise InputError(f"{path}: the same name as {episode_files[path.name.lower()]}")
    readers: list[SessionReader] = []
    unusable: dict[str, CorpusSession] = {}
    for grid, named in zip(grids, names, strict=True):
        if named:
            readers.append(partial(_read_recording, grid, named[1], episode_files, dialect))
        else:
            skipped = [("any", f"{grid.name} is not named like a recording of {dialect.title}")]
            unusable[grid.name] = CorpusSession(grid.name, grid.name, skipped=skipped)
    transcribed = {grid.stem.lower() for grid in grids}
    for name in episode_files:
        scene = re.fullmatch(r"(r\d+(?:_p\d+)?)_(\d+)\.xml", name)
        if scene and scene[1] not in transcribed:
            session = unusable.setdefault(scene[1], CorpusSession(scene[1], scene[1]))
            session.skipped.append((scene[2], "the recording has no transcript"))
    return readers + [partial(replace, session) for session in unusable.values()]


def _own_folder(source: Path, dialect: Dialect) -> Path:
    """Find this corpus's folder, since the release holds several corpora side by side."""
    below = source.rglob("*") if source.is_dir() else []
    own = [path for path in below if path.name.upper() == dialect.folder and path.is_dir()]
    own = [path for path in own if "__MACOSX" not in path.relative_to(source).parts]
    if len(own) == 1:
        source = own[0]
    return source / "derived_data" if (source / "derived_data").is_dir() else source


def _read_recording(
    grid: Path, speaker: str, files: dict[str, Path], dialect: Dialect
) -> CorpusSession:
    session = CorpusSession(grid.stem.lower(), speaker)
    episodes, acts, texts = read_tiers(grid, ["Episode", "A-dialogue-acts", dialect.text_tier])
    # Confirmations follow the wizard's pick, so they are no part of the description.
    instructions = [act for act in acts if re.fullmatch("INSTR+UCT", act.text.upper())]
    episode_counts = Counter(episode.text for episode in episodes)
    for episode in episodes:
        if episode_counts[episode.text] > 1:
            session.skipped.append((episode.text, "several episodes have this number"))
            continue
        words = [
            CorpusToken(token, token.end or 0.0)
            for act in within(instructions, episode)
            for interval in within(texts, act)
            for token in dialect.words_of(interval)
        ]
        try:
            session.rounds.append(_round(session.name, episode, words, files, dialect))
        except UnusableRoundError as reason:
            session.skipped.append((episode.text, str(reason)))
    scenes = (re.fullmatch(rf"{session.name}_(\d+)\.xml", name) for name in files)
    untranscribed = [scene[1] for scene in scenes if scene and scene[1] not in episode_counts]
    session.skipped += [(label, "the transcript has no such episode") for label in untranscribed]
    return session


def _round(
    recording: str,
    episode: Interval,
    words: list[CorpusToken],
    files: dict[str, Path],
    dialect: Dialect,
) -> CorpusRound:
    def read_episode_file(suffix: str) -> str | None:
        path = files.get(f"{recording}_{episode.text}-{suffix}.txt")
        return read_text(path).strip() if path else None

    if not words:
        raise UnusableRoundError("no words in an instruction")
    scene_file = files.get(f"{recording}_{episode.text}.xml")
    if scene_file is None:
        raise UnusableRoundError("no scene file")
    scene = _scene(scene_file, dialect)
    target = read_episode_file("final-selected")
    landmark = read_episode_file("landmark")
    if landmark == "":
        landmark = "0"  # TAKE-CV wrote nothing for this id; the scenes' own marks confirm it
    if not target:
        raise UnusableRoundError("no piece was selected")
    if target not in scene.ids:
        raise UnusableRoundError("the selected piece is not in the scene")
    end = max(episode.end, words[-1].t)
    return CorpusRound(
        episode.text,
        scene,
        target,
        with_pauses(words),
        start=min(episode.start, words[0].token.start or 0.0),
        end=end,
        picks=(CorpusPick(target, end),),
        landmark=landmark if landmark in scene.ids and landmark != target else None,
    )


def _scene(path: Path, dialect: Dialect) -> Scene:
    try:
        pieces = dialect.pieces_of(ElementTree.fromstring(read_bytes(path).lstrip()))
        if not pieces:
            raise UnusableRoundError("the scene is empty")
        return Scene("pentomino", in_reading_order(pieces))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path}: damaged scene: {error}") from error


def child(element: Element, path: str) -> Element:
    found = element.find(path)
    if found is None:
        raise ValueError(f"it has no <{path}>")
    return found


def attribute(element: Element, name: str) -> str:
    value = element.get(name, "").strip()
    if not value:
        raise ValueError(f"<{element.tag}> has no {name}")
    return value


def number(element: Element, name: str) -> float:
    text = attribute(element, name)
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{name} of <{element.tag}> is {text[:60]!r}, not a number")
    return value
