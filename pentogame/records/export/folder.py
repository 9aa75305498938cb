"""Fills an export's folder, wholly or not at all."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import regex

from pentogame.errors import InputError
from pentogame.records.corrections.layers import layers_of, with_layer, word_errors
from pentogame.records.examples import CopyCheck, speaker_of
from pentogame.records.export.elan import eaf_bytes
from pentogame.records.export.parts import recordings_of
from pentogame.records.export.praat import textgrid_bytes
from pentogame.records.export.rows import EXCEL_ROWS, ExportedSession, Tables
from pentogame.records.export.sheets import RAW, sheets_of
from pentogame.records.ledger import note_product, withdrawn_speakers
from pentogame.records.log import LOG_NAME, Log
from pentogame.storage import draft_folder

PRIVATE_NOTE = "NOT-FOR-SHARING.txt"


@dataclass
class ExportReport:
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
) -> ExportReport:
    report = ExportReport()
    withdrawn = withdrawn_speakers()
    copies = CopyCheck()
    with _draft_of(out) as draft, ExitStack() as files:
        tables = Tables(draft, files) if form == "csv" else None
        for log in logs:
            if speaker_of(log) in withdrawn:
                report.warnings.append(f"{log.folder} is left out, as its participant withdrew")
                continue
            if not _may_export(log):
                report.without_consent += 1
                continue
            copies.refuse_copy(log)
            session = _prepare_session(log, report, all_audio, corrected)
            for recording in session.recordings:
                if name := session.audio_name(recording):
                    shutil.copyfile(recording.path, draft / name)
            if tables:
                tables.add(session)
            else:
                _write_sheets(session, form, draft)
        if not report.names:
            raise InputError("nothing is exported: no session here has consent to research use")
        if tables:
            tables.finish()
            for table, rows in tables.counts.items():
                if rows > EXCEL_ROWS:
                    report.warnings.append(f"{table}.csv has more rows than Excel can show")
        _write_notes(report, draft)
    note_product("export", out, report.speakers)
    return report


def _may_export(log: Log) -> bool:
    study = log.state.study
    return study.agreed if study.consents else log.header.kind != "study"


def _unused_name(stem: str, taken: set[str]) -> str:
    name = stem
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}"
    return name


def _prepare_session(
    log: Log, report: ExportReport, all_audio: bool, corrected: bool
) -> ExportedSession:
    """Choose the session's name, words and audio, and add the session to the report."""
    stem = regex.sub(r"[^\p{L}\p{M}\p{N}_]+", "-", log.folder.resolve().name).strip("-")[:60]
    name = _unused_name(stem or "session", report.names)
    if name != stem:
        report.warnings.append(f"{log.folder} is exported as {name}")
    report.names.add(name.casefold())
    report.speakers.add(speaker_of(log))
    report.credits.add(log.header.credit or "")
    recordings = recordings_of(log)
    for audio in log.state.audio:
        if not (log.folder / audio.file).exists():
            report.warnings.append(f"{log.folder / audio.file} is missing")
    with_audio = all_audio or log.state.study.may_share_audio
    if recordings:
        if with_audio:
            report.with_audio += 1
            if not log.state.study.may_share_audio:
                report.private.append(name)
        else:
            report.audio_left_out += 1
    layers = layers_of(log.folder)
    if layers:
        report.with_layers += 1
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


def _write_notes(report: ExportReport, folder: Path) -> None:
    if report.private:
        title = "For the lab's own use. These sessions' audio is here with no consent to share it:"
        _write_note(folder / PRIVATE_NOTE, title, report.private)
    credits = sorted(report.credits - {""})
    if credits:
        _write_note(folder / "CREDITS.txt", "This export holds data from:", credits)


def _write_note(path: Path, title: str, lines: list[str]) -> None:
    path.write_text("\n".join([title, *lines, ""]), "utf-8", "replace")


@contextmanager
def _draft_of(out: Path) -> Iterator[Path]:
    """Yield a draft folder, whose files move to `out` if the export succeeds.

    `out` must be new or empty, since older files might be edited, private or withdrawn.
    """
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
                    out.rmdir()  # succeeds only if the export failed and left it empty
    except OSError as error:
        raise InputError(f"--out: cannot write to {out}: {error.strerror}") from error
