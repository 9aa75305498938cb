"""`pentogame import`: turn a public corpus into ordinary sessions."""

import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import typer


def import_corpus(
    corpus: Annotated[
        str,
        typer.Argument(metavar="CORPUS", help="take, takecv, hawkins, kth, kilogram or refbank."),
    ],
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="The corpus's folder, in its native layout.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the sessions go.")],
) -> None:
    """Turn a public corpus into sessions, to train on, evaluate, replay or export."""
    from rich.console import Console
    from rich.progress import track

    from pentogame.records.corpora.catalogue import read_corpus, save_logs
    from pentogame.words.tokens import spoken

    progress = partial(track, description="Reading", console=Console(stderr=True))
    read = read_corpus(corpus, source, progress)
    save_logs(read.logs, out)

    for session, label, reason in read.skipped:
        print(f"Skipped {session}, round {label}: {reason}", file=sys.stderr)
    rounds = [played for log in read.logs for played in log.state.rounds]
    print(f"Imported into {out}")
    print(f"Sessions: {len(read.logs):,}")
    print(f"Speakers: {len({log.header.speaker for log in read.logs if log.state.rounds}):,}")
    print(f"Rounds: {len(rounds):,}")
    print(f"Words: {sum(len(spoken(played.tokens)) for played in rounds):,}")
    print(f"Skipped rounds: {len(read.skipped):,}")
    for reason, count in Counter(skipped.reason for skipped in read.skipped).most_common():
        print(f"  {reason}: {count:,}")
    notes = Counter(log.header.note for log in read.logs if log.header.note)
    for note, count in notes.most_common():
        print(f"Note on {count:,} of the sessions: {note}")
    for credit in dict.fromkeys(log.header.credit for log in read.logs):
        print(f"Credit: {credit}")
