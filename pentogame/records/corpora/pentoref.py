"""What TAKE and TAKE-CV share: a TextGrid per recording, and a few files per episode."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pentogame.errors import InputError
from pentogame.records.corpora.files import find_files, read_bytes, read_text
from pentogame.records.corpora.rounds import (
    CorpusRound,
    CorpusSession,
    Pick,
    Said,
    SessionReader,
    UnusableRoundError,
    in_reading_order,
    with_pauses,
)
from pentogame.records.corpora.textgrids import Interval, read_tiers, within
from pentogame.scene.pieces import Piece, Scene
from pentogame.words.tokens import Token


@dataclass(frozen=True)
class Dialect:
    """Where the two corpora differ."""

    title: str
    recording_name: str
    """A pattern for a TextGrid's name. Its first group is the speaker."""
    text_tier: str
    words_of: Callable[[Interval], list[Token]]
    pieces_of: Callable[[Element], list[Piece]]
    """Raises ValueError for a damaged scene."""


def recordings(source: Path, dialect: Dialect) -> list[SessionReader]:
    grids = find_files(source, "*.TextGrid")
    episode_files: dict[str, Path] = {}
    for path in find_files(source, "r*_*.xml", "r*-final-selected.txt", "r*-landmark.txt"):
        if episode_files.setdefault(path.name.lower(), path) != path:
            raise InputError(f"{path}: the same name as {episode_files[path.name.lower()]}")
    readers: list[SessionReader] = []
    for grid in grids:
        named = re.fullmatch(dialect.recording_name, grid.stem.lower())
        if not named:
            raise InputError(
                f"{grid}: no recording of {dialect.title} has a name like this. "
                f"Is {source} that corpus's folder?"
            )
        readers.append(partial(_read_recording, grid, named[1], episode_files, dialect))
    return readers


def _read_recording(
    grid: Path, speaker: str, files: dict[str, Path], dialect: Dialect
) -> CorpusSession:
    session = CorpusSession(grid.stem.lower(), speaker)
    episodes, acts, texts = read_tiers(grid, ["Episode", "A-dialogue-acts", dialect.text_tier])
    # Confirmations follow the wizard's pick, so they are no part of the description.
    instructions = [act for act in acts if re.fullmatch("INSTR+UCT", act.text.upper())]
    seen: set[str] = set()
    for episode in episodes:
        if not episode.text.isdecimal() or episode.text in seen:
            fault = "is used twice" if episode.text in seen else "is not an episode's number"
            raise InputError(
                f"{grid}, tier Episode, at {episode.start:.1f} s: {episode.text[:60]!r} {fault}"
            )
        seen.add(episode.text)
        words = [
            Said(token, token.end or 0.0)
            for act in within(instructions, episode)
            for interval in within(texts, act)
            for token in dialect.words_of(interval)
        ]
        try:
            session.rounds.append(_round(session.name, episode, words, files, dialect))
        except UnusableRoundError as reason:
            session.skipped.append((episode.text, str(reason)))
    scenes = (re.fullmatch(rf"{session.name}_(\d+)\.xml", name) for name in files)
    unheard = [scene[1] for scene in scenes if scene and scene[1] not in seen]
    session.skipped += [(label, "the transcript has no such episode") for label in unheard]
    return session


def _round(
    recording: str, episode: Interval, words: list[Said], files: dict[str, Path], dialect: Dialect
) -> CorpusRound:
    def noted(suffix: str) -> str:
        path = files.get(f"{recording}_{episode.text}-{suffix}.txt")
        return read_text(path).strip() if path else ""

    if not words:
        raise UnusableRoundError("no words in an instruction")
    scene_file = files.get(f"{recording}_{episode.text}.xml")
    if scene_file is None:
        raise UnusableRoundError("no scene file")
    scene, target, landmark = (
        _scene(scene_file, dialect),
        noted("final-selected"),
        noted("landmark"),
    )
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
        picks=(Pick(target, end),),
        landmark=landmark if landmark in scene.ids and landmark != target else None,
    )


def _scene(path: Path, dialect: Dialect) -> Scene:
    try:
        pieces = dialect.pieces_of(ElementTree.fromstring(read_bytes(path).lstrip()))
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
