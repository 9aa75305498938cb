"""The corpora that can be imported: reading one as ordinary logs, and saving those."""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pentogame.errors import InputError
from pentogame.game.events import SessionStarted
from pentogame.game.state import state_after
from pentogame.records.corpora import hawkins, kilogram, kth, refbank, take, takecv
from pentogame.records.corpora.rounds import SessionReader, round_events
from pentogame.records.examples import Examples, gather_examples
from pentogame.records.folders import DRAFT_PREFIX, sessions_below
from pentogame.records.log import Log, write_log
from pentogame.storage import draft_folder, file_name_part


@dataclass(frozen=True)
class Corpus:
    language: str
    credit: str
    sessions: Callable[[Path], list[SessionReader]]


_PENTOREF = "from PentoRef (Zarrieß et al. 2016), github.com/clp-research/pentoref, GPL-3.0"
CORPORA = {
    "take": Corpus("de", f"TAKE, {_PENTOREF}", take.sessions),
    "takecv": Corpus("de", f"TAKE-CV, {_PENTOREF}", takecv.sessions),
    "hawkins": Corpus(
        "en",
        "Hawkins, Frank and Goodman 2020, github.com/hawkrobe/tangrams, no licence stated",
        hawkins.sessions,
    ),
    "kth": Corpus(
        "en",
        "KTH Tangrams (Shore, Androulakaki and Skantze 2018), "
        "github.com/errantlinguist/tangrams-rnn, Apache-2.0",
        kth.sessions,
    ),
    "kilogram": Corpus(
        "en",
        "KiloGram (Ji et al. 2022), github.com/lil-lab/kilogram, annotations under MIT",
        kilogram.sessions,
    ),
    "refbank": Corpus("en", f"Refbank, {refbank.TERMS}", refbank.sessions),
}


class Skipped(NamedTuple):
    session: str
    round: str
    """The round's label in the corpus."""
    reason: str


@dataclass(frozen=True)
class ReadCorpus:
    logs: list[Log]
    """These logs are not on disk yet, so a log's `folder` is only the name it would get."""
    skipped: list[Skipped]


def read_corpus(
    name: str,
    source: Path,
    progress: Callable[[list[SessionReader]], Iterable[SessionReader]] = iter,
) -> ReadCorpus:
    """Read a corpus in its native layout. `progress` wraps the loop over its sessions."""
    name = name.strip().lower().replace("-", "")
    if name not in CORPORA:
        raise InputError(f"there is no corpus {name!r}; choose from {', '.join(CORPORA)}")
    corpus = CORPORA[name]
    logs: dict[str, Log] = {}
    skipped: list[Skipped] = []
    for read_session in progress(corpus.sessions(source)):
        session = read_session()
        parts = (name, session.data_set, session.name)
        folder = "-".join(file_name_part(part) for part in parts if part)
        if folder.lower() in logs:
            raise InputError(f"{source}: two of its sessions would both be called {folder}")
        skipped += [Skipped(folder, label, reason) for label, reason in session.skipped]
        if session.rounds or session.chat:
            header = SessionStarted(
                kind="corpus",
                language=session.language or corpus.language,
                speaker=session.speaker,
                started=session.started,
                rounds=len(session.rounds),
                corpus=name,
                credit=session.credit or corpus.credit,
                note=session.note,
            )
            events = [header, *round_events(session.rounds, session.chat)]
            logs[folder.lower()] = Log(Path(folder), header, events, state_after(events))
    if not any(log.state.rounds for log in logs.values()):
        message = f"{source}: it holds no round that can be used"
        if skipped:
            first = skipped[0]
            message += f". The first, {first.session} round {first.round}: {first.reason}"
        raise InputError(message)
    return ReadCorpus(list(logs.values()), skipped)


def corpus_examples(name: str, source: Path) -> Examples:
    """Return the examples that an import of the corpus would give, without writing anything."""
    return gather_examples(read_corpus(name, source).logs)


def save_logs(logs: list[Log], out: Path) -> None:
    """Save each log in a new folder in `out`. If one cannot be saved, none is kept."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: it is a file, but sessions need a folder")
    present = {folder.name: folder for folder in sessions_below(out)}
    for log in logs:
        folder = present.get(log.folder.name, out / log.folder.name)
        if folder.exists():
            raise InputError(
                f"{folder}: it is there already, so nothing was imported. "
                "Choose another --out, or remove the earlier import."
            )
    placed: list[Path] = []
    try:
        out.mkdir(parents=True, exist_ok=True)
        with draft_folder(out, DRAFT_PREFIX) as drafts:
            for log in logs:
                Path(drafts, log.folder.name).mkdir()
                write_log(Path(drafts, log.folder.name), log.events)
            for log in logs:
                placed.append(Path(drafts, log.folder.name).rename(out / log.folder.name))
        placed.clear()  # all are saved, so none is to be removed below
    except OSError as error:
        raise InputError(f"{out}: cannot write there: {error.strerror}") from error
    finally:
        for folder in placed:
            shutil.rmtree(folder, ignore_errors=True)
