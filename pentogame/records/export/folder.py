"""Fills an export's folder, wholly or not at all."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import SystemRandom

import regex

from pentogame.errors import InputError
from pentogame.records.audio import copy_silenced
from pentogame.records.export.datasheet import DATA_SHEET, DataSheet
from pentogame.records.export.deposit import Deposit, StudyWording
from pentogame.records.export.elan import eaf_bytes
from pentogame.records.export.praat import textgrid_bytes
from pentogame.records.export.refbank import RefbankTables
from pentogame.records.export.rows import EXCEL_ROWS, Tables
from pentogame.records.export.selection import ExportedSession, Selection
from pentogame.records.export.sheets import sheets_of
from pentogame.records.ledger import note_product
from pentogame.records.log import LOG_NAME
from pentogame.storage import draft_folder

PRIVATE_NOTE = "NOT-FOR-SHARING.txt"


@dataclass
class ExportReport:
    selection: Selection
    names: set[str] = field(default_factory=set)
    with_audio: int = 0
    audio_left_out: int = 0
    unasked: int = 0
    """How many sessions are played games, whose players the program never asked for consent."""
    private: list[str] = field(default_factory=list)
    """The sessions whose audio is in the export with no consent to share it."""


def export_sessions(
    folders: list[Path],
    form: str,
    out: Path,
    *,
    all_audio: bool,
    corrected: bool,
    for_deposit: bool,
    progress: Callable[[list[Path]], Iterable[Path]] = iter,
) -> ExportReport:
    # A file that comes back is compared with the one transcript that its stamp names.
    selection = Selection(corrected, whole_layers=form in ("textgrid", "eaf"))
    report = ExportReport(selection)
    deposit = Deposit()
    data_sheet = DataSheet()
    if for_deposit:
        folders = SystemRandom().sample(folders, len(folders))
    with draft_of(out) as draft, ExitStack() as files:
        tables = _tables(form, draft, files)
        for session in selection.sessions(progress(folders)):
            if for_deposit:
                wording = StudyWording.of(session.log.folder)
                session = deposit.anonymous(session, wording)
                data_sheet.add(session, wording)
            else:
                session = _named_after_folder(session, report)
            report.names.add(session.name.casefold())
            is_game = session.log.header.kind == "play"
            report.unasked += is_game and not session.log.state.study.consents
            if form != "refbank":
                session = _with_audio(session, report, all_audio)
                _copy_audio(session, draft)
            if tables:
                tables.add(session)
            else:
                _write_sheets(session, form, draft, dated=not for_deposit)
        if not report.names:
            raise InputError("nothing is exported: no session here has consent to research use")
        if tables:
            tables.finish()
        if isinstance(tables, Tables):
            for table, rows in tables.counts.items():
                if rows > EXCEL_ROWS:
                    selection.warnings.append(f"{table}.csv has more rows than Excel can show")
        _write_notes(report, draft)
        if for_deposit:
            (draft / DATA_SHEET).write_text(data_sheet.text(selection), "utf-8", "replace")
    note_product("export", out, selection.speakers)
    return report


def _tables(form: str, folder: Path, files: ExitStack) -> Tables | RefbankTables | None:
    if form == "refbank":
        return RefbankTables(folder)
    return Tables(folder, files) if form == "csv" else None


def _unused_name(stem: str, taken: set[str]) -> str:
    name = stem
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}"
    return name


def _named_after_folder(session: ExportedSession, report: ExportReport) -> ExportedSession:
    folder = session.log.folder
    stem = regex.sub(r"[^\p{L}\p{M}\p{N}_]+", "-", folder.resolve().name).strip("-")[:60]
    name = _unused_name(stem or "session", report.names)
    if name != stem:
        report.selection.warnings.append(f"{folder} is exported as {name}")
    return replace(session, name=name)


def _with_audio(session: ExportedSession, report: ExportReport, all_audio: bool) -> ExportedSession:
    """Decide whether the session's sound goes out, and count that in the report."""
    log = session.log
    for audio in log.state.audio:
        if not (log.folder / audio.file).exists():
            report.selection.warnings.append(f"{log.folder / audio.file} is missing")
    with_audio = all_audio or log.state.study.may_share_audio
    if session.recordings and with_audio:
        report.with_audio += 1
        if not log.state.study.may_share_audio:
            report.private.append(session.name)
    elif session.recordings:
        report.audio_left_out += 1
    return replace(session, with_audio=with_audio)


def _copy_audio(session: ExportedSession, folder: Path) -> None:
    for recording in session.recordings:
        name = session.audio_name(recording)
        if name and session.silenced:
            spans = [
                (start - recording.start, end - recording.start) for start, end in session.silenced
            ]
            copy_silenced(recording.path, folder / name, spans)
        elif name:
            shutil.copyfile(recording.path, folder / name)


def _write_sheets(session: ExportedSession, form: str, folder: Path, *, dated: bool) -> None:
    for sheet in sheets_of(session.log, session.words):
        unrecorded = ".no-audio" if session.recordings else ""
        name = session.name + (sheet.recording.suffix if sheet.recording else unrecorded)
        if form == "eaf":
            audio = session.audio_name(sheet.recording)
            (folder / f"{name}.eaf").write_bytes(eaf_bytes(sheet, audio, dated=dated))
        else:
            (folder / f"{name}.TextGrid").write_bytes(textgrid_bytes(sheet))


def _write_notes(report: ExportReport, folder: Path) -> None:
    if report.private:
        title = "For the lab's own use. These sessions' audio is here with no consent to share it:"
        _write_note(folder / PRIVATE_NOTE, title, report.private)
    credits = sorted(report.selection.credits)
    if credits:
        _write_note(folder / "CREDITS.txt", "This export holds data from:", credits)


def _write_note(path: Path, title: str, lines: list[str]) -> None:
    path.write_text("\n".join([title, *lines, ""]), "utf-8", "replace")


@contextmanager
def draft_of(out: Path) -> Iterator[Path]:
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
