"""Fills an export's folder, wholly or not at all."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import regex

from pentogame.errors import InputError
from pentogame.records.corrections.layers import layers_of, with_layer, word_errors
from pentogame.records.examples import CopyCheck, speaker_of
from pentogame.records.export.consent import ExportedSession, may_export, may_share_audio
from pentogame.records.export.elan import eaf_bytes
from pentogame.records.export.parts import recordings_of
from pentogame.records.export.praat import textgrid_bytes
from pentogame.records.export.rows import EXCEL_ROWS, Tables
from pentogame.records.export.sheets import RAW, sheets_of
from pentogame.records.ledger import note_product, withdrawn_speakers
from pentogame.records.log import LOG_NAME, Log
from pentogame.storage import draft_folder

PRIVATE_NOTE = "NOT-FOR-SHARING.txt"


@dataclass
class Exported:
    names: set[str] = field(default_factory=set)
    speakers: set[str] = field(default_factory=set)
    credits: set[str] = field(default_factory=set)
    without_consent: int = 0
    with_layers: int = 0
    with_audio: int = 0
    audio_left_out: int = 0
    private: list[str] = field(default_factory=list)
    """The sessions whose audio is in the export with no consent to share it."""
    warnings: list[str] = field(default_factory=list)


def export_sessions(
    logs: Iterable[Log], form: str, out: Path, *, all_audio: bool, corrected: bool
) -> Exported:
    done = Exported()
    withdrawn = withdrawn_speakers()
    copies = CopyCheck()
    with _draft_of(out) as draft, ExitStack() as files:
        tables = Tables(draft, files) if form == "csv" else None
        for log in logs:
            if speaker_of(log) in withdrawn:
                done.warnings.append(f"{log.folder} is left out, as its participant withdrew")
                continue
            if not may_export(log):
                done.without_consent += 1
                continue
            copies.refuse_copy(log)
            session = _choose(log, done, all_audio, corrected)
            for recording in session.recordings:
                if name := session.audio_name(recording):
                    shutil.copyfile(recording.path, draft / name)
            if tables:
                tables.add(session)
            else:
                _write_sheets(session, form, draft)
        if not done.names:
            raise InputError("nothing is exported: no session here has consent to research use")
        if tables:
            long = (table for table, rows in tables.counts.items() if rows > EXCEL_ROWS)
            done.warnings += [f"{table}.csv has more rows than Excel can show" for table in long]
        _write_notes(done, draft)
    note_product("export", out, done.speakers)
    return done


def _choose(log: Log, done: Exported, all_audio: bool, corrected: bool) -> ExportedSession:
    stem = regex.sub(r"[^\p{L}\p{M}\p{N}_]+", "-", log.folder.resolve().name).strip("-")[:60]
    names = (f"{stem or 'session'}{f'-{n}' if n > 1 else ''}" for n in count(1))
    name = next(name for name in names if name.casefold() not in done.names)
    if name != stem:
        done.warnings.append(f"{log.folder} is exported as {name}")
    done.names.add(name.casefold())
    done.speakers.add(speaker_of(log))
    done.credits.add(log.header.credit or "")
    recordings = recordings_of(log)
    for audio in log.state.audio:
        if not (log.folder / audio.file).exists():
            done.warnings.append(f"{log.folder / audio.file} is missing")
    with_audio = all_audio or may_share_audio(log)
    if recordings:
        done.with_audio += with_audio
        done.audio_left_out += not with_audio
        done.private += [name] if with_audio and not may_share_audio(log) else []
    layers = layers_of(log.folder)
    done.with_layers += bool(layers)
    if not (layers and corrected):
        return ExportedSession(log, name, RAW, None, recordings, with_audio)
    errors = word_errors(log, layers[-1])
    return ExportedSession(
        with_layer(log, layers[-1]), name, layers[-1], errors, recordings, with_audio
    )


def _write_sheets(session: ExportedSession, form: str, folder: Path) -> None:
    for sheet in sheets_of(session.log, session.words):
        unrecorded = ".no-audio" if session.recordings else ""
        name = session.name + (sheet.recording.suffix if sheet.recording else unrecorded)
        if form == "eaf":
            audio = session.audio_name(sheet.recording)
            (folder / f"{name}.eaf").write_bytes(eaf_bytes(sheet, audio))
        else:
            (folder / f"{name}.TextGrid").write_bytes(textgrid_bytes(sheet))


def _write_notes(done: Exported, folder: Path) -> None:
    private = "For the lab's own use. These sessions' audio is here with no consent to share it:"
    for name, title, lines in (
        (PRIVATE_NOTE, private, done.private),
        ("CREDITS.txt", "This export holds data from:", sorted(done.credits - {""})),
    ):
        if lines:
            (folder / name).write_text("\n".join([title, *lines, ""]), "utf-8", "replace")


@contextmanager
def _draft_of(out: Path) -> Iterator[Path]:
    """Only an empty folder will do: older files might be edited, private or withdrawn."""
    try:
        for folder in (out.resolve(), *out.resolve().parents):
            if (folder / LOG_NAME).exists():
                raise InputError(f"--out: {folder} is a session. Name a folder outside it.")
        new = not out.exists()
        if not new and not out.is_dir():
            raise InputError(f"--out: {out} is a file, not a folder")
        if not new and any(not path.name.startswith(".") for path in out.iterdir()):
            raise InputError(
                f"--out: {out} already holds files, and an export overwrites none. "
                "Name a new or empty folder."
            )
        out.mkdir(parents=True, exist_ok=True)
        try:
            with draft_folder(out, ".exporting-") as draft:
                yield draft
                for path in list(draft.iterdir()):
                    path.rename(out / path.name)
        finally:
            if new:
                with suppress(OSError):
                    out.rmdir()  # succeeds only if the export did not
    except OSError as error:
        raise InputError(f"--out: cannot write to {out}: {error.strerror}") from error
