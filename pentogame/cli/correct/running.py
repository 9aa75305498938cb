"""Runs `correct`: turns corrected files into layers. Nothing is saved if any file is faulty."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pentogame.cli.options import warn
from pentogame.cli.terminal import counted, progress
from pentogame.errors import InputError
from pentogame.locations import COMMAND
from pentogame.records.corrections.file import CORRECTED_FILE_PATTERNS, CorrectedFile
from pentogame.records.corrections.layers import Layer, newest_layer, session_key, word_errors
from pentogame.records.corrections.next_layer import (
    keep_private_marks,
    next_layer,
    reverted_rounds,
    save_layer,
    sheet_for,
)
from pentogame.records.corrections.word_errors import WordErrors
from pentogame.records.corrections.words import CorrectedWords, read_words
from pentogame.records.export.sheets import SESSION, WORDS
from pentogame.records.files import find_files
from pentogame.records.folders import find_sessions
from pentogame.records.log import Log, read_log
from pentogame.session.replay.speakers_sound import with_measured_times
from pentogame.speech.second_pass import extra
from pentogame.speech.second_pass.aligner import Aligner


def import_corrections(sessions: Path, given: Sequence[Path], tier: str | None) -> None:
    layers = {}
    for folder, paths in progress(
        _files_by_session(sessions, given, tier).items(), "Reading files"
    ):
        if layer := _new_layer(read_log(folder), paths, given, tier):
            layers[folder] = layer
    total = WordErrors()
    for folder, layer in layers.items():
        name = save_layer(folder, layer)
        log = read_log(folder)
        errors = word_errors(log, name)
        total += errors
        described = sum(played.seats.player_describes for played in log.state.rounds)
        checked = sum(layer.method(number) == "checked" for number in layer.rounds)
        covered = f"{checked:,} of {counted(described, 'round')}"
        print(f"{folder}: new layer {name}, covering {covered}; {errors}")
    if len(layers) > 1:
        print(f"All {len(layers):,} sessions: {total}")
    if not layers:
        print("No new layer: the files hold nothing new.")


def _files_by_session(
    sessions: Path, given: Sequence[Path], tier: str | None
) -> dict[Path, list[Path]]:
    """The corrected files, grouped by the folder of the session that each belongs to."""
    folders = find_sessions([sessions])
    for path in given:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder")
    found: list[Path] = []
    for path in given:
        found += find_files(path, *CORRECTED_FILE_PATTERNS) if path.is_dir() else [path]
    stamps = {path: CorrectedFile.read(path).stamp for path in found}
    folders_by_key = defaultdict(list)
    for folder in progress(folders, "Reading sessions"):
        try:
            folders_by_key[session_key(read_log(folder))].append(folder)
        except InputError as error:
            if len(folders) == 1:
                raise
            warn(str(error))
    grouped = defaultdict(list)
    for path, stamp in stamps.items():
        if stamp is None and not (tier and len(folders) == 1):
            raise InputError(
                f"{path}: it has no tier {SESSION!r} from `{COMMAND} export`, so its session is "
                "unknown. Name that one session's folder, and the words' tier with --tier."
            )
        matches = folders_by_key.get(stamp.session) if stamp else folders
        if not matches:
            raise InputError(f"{path}: it was exported from another session, not from {sessions}")
        if len(matches) > 1:
            raise InputError(f"{path}: it fits both {matches[0]} and {matches[1]}. Name one.")
        grouped[matches[0]].append(path)
    return grouped


def _new_layer(
    log: Log, paths: list[Path], named: Sequence[Path], tier: str | None
) -> Layer | None:
    """The layer that these files make for one session, or None if they hold nothing new."""
    readings: dict[int, CorrectedWords] = {}
    files: dict[int, CorrectedFile] = {}
    for file in map(CorrectedFile.read, paths):
        sheet = sheet_for(file, log)
        reading = read_words(file, sheet, tier or WORDS, exported=file.stamp is not None)
        for warning in reading.warnings:
            warn(f"{file.path}: {warning}")
        # An export's folder also holds files that nobody has opened. They would lower the rate.
        if not reading.edited and file.path not in named:
            warn(f"{file.path}: skipped, as no word is changed. Name it to count it as checked.")
            continue
        if other := files.get(sheet.stamp.part):
            raise InputError(f"{file.path}: {other.path} corrects the same words. Name only one.")
        if kept := keep_private_marks(log, reading, sheet, file.stamp):
            warn(f"{file.path}: it lacks {counted(kept, 'private mark')} made since, which stay")
        files[sheet.stamp.part] = file
        readings[sheet.stamp.part] = reading
    layer = next_layer(log, readings, [file.source for file in files.values()])
    if layer is None:
        return None
    reverted = reverted_rounds(log, layer)
    if log.state.audio and extra.is_installed(extra.ALIGNER):
        layer = with_measured_times(log, Aligner(), layer)
        newest = newest_layer(log)
        if newest and (layer.rounds, layer.origins) == (newest.rounds, newest.origins):
            return None
    if reverted:
        warn(
            f"{log.folder}: the earlier corrections of {counted(len(reverted), 'round')}, from "
            f"round {reverted[0]} on, are not in the new layer. To build on them, export with "
            "--words corrected."
        )
    return layer
