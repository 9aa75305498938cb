"""Runs `transcribe` on sessions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pentogame.cli.options import warn
from pentogame.cli.transcribe.progress import reporting
from pentogame.errors import InputError
from pentogame.locations import COMMAND
from pentogame.records.folders import find_sessions
from pentogame.records.log import read_log
from pentogame.session.replay.transcribing import SessionTranscription
from pentogame.speech.second_pass import extra
from pentogame.speech.second_pass.aligner import Aligner
from pentogame.speech.second_pass.models import model_name
from pentogame.speech.second_pass.transcriber import Transcriber


def transcribe_sessions(
    paths: Sequence[Path], model: str, language: str | None, *, again: bool
) -> None:
    """A damaged session does not stop the others, so that a night's job is not lost to it."""
    folders = find_sessions(paths)
    extra.require(extra.WHISPER)
    aligner = Aligner()
    transcriber = None
    faults = []
    recorded = 0
    with reporting() as report:
        for number, folder in enumerate(folders, 1):
            try:
                log = read_log(folder)
                job = SessionTranscription(log, model_name(model), again=again)
            except InputError as error:
                faults.append(error)
                continue
            if not job.recorded:
                if len(folders) > 1:
                    warn(f"{folder}: skipped, as none of its descriptions was recorded")
                continue
            recorded += 1
            if job.to_hear:
                transcriber = transcriber or Transcriber(model, report)
                spoken_in = language or log.header.language
                transcriber.check_language(spoken_in, folder)
                activity = f"Hearing {folder.resolve().name} ({number} of {len(folders)})"
                job.hear(transcriber, spoken_in, partial(report, activity))
            job.measure_estimates(aligner)
            print(f"{folder}: {job.summary()}", flush=True)
    for fault in faults[:-1]:
        warn(str(fault))
    if faults:
        raise faults[-1]
    if not recorded:
        where = ", ".join(map(str, paths))
        raise InputError(f"{where}: no description was recorded here, so there is nothing to hear")
    if transcriber:
        print(f"Check the words in `{COMMAND} replay`. To use them, add --words corrected.")
    elif not again:
        print("To hear rounds a second time, as in another language, add --again.")
