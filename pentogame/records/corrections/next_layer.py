"""Makes a session's next layer from corrected files, with the pauses between its words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.records.corrections.file import CorrectedFile
from pentogame.records.corrections.layers import (
    LAYERS_FOLDER,
    Layer,
    LayerKind,
    LayerSource,
    LayerToken,
    Origin,
    Span,
    layer_number,
    layer_tokens,
    layers_of,
    newest_layer,
    private_spans,
    read_layer,
    session_key,
    with_newest_layer,
    with_tokens,
)
from pentogame.records.corrections.words import CorrectedWords
from pentogame.records.export.layout import PlacedInterval, lay_out
from pentogame.records.export.parts import ms, recording_at, recordings_of
from pentogame.records.export.private import without_private
from pentogame.records.export.sheets import ROUNDS, Sheet, Stamp, sheets_of
from pentogame.records.log import Log
from pentogame.storage import file_lock, replace_file
from pentogame.words.tokens import MAX_ROUND_TOKENS, PAUSE, PRIVATE, Speaker, pauses_between

_ROUNDING_MS = 10

Stretch = tuple[float, float]
_Gap = tuple[float | None, float | None]


def sheet_for(file: CorrectedFile, log: Log) -> Sheet:
    """Return the sheet that the file was exported from.

    For a file that was made elsewhere, return the sheet of its recording.
    """
    stamp = file.stamp
    exported = log
    if stamp and stamp.words in layers_of(log.folder):
        layer = read_layer(log, stamp.words)
        exported = without_private(log, with_tokens(log, layer.rounds), layer).log
    sheets = sheets_of(exported)
    if stamp:
        for sheet in sheets:
            if sheet.stamp.part == stamp.part:
                _check_whole(file, sheet, resumed=bool(log.state.study.restarts))
                return sheet
        raise InputError(
            f"{file.path}: the recordings in {log.folder} have changed since it was exported. "
            "Put back any that is missing."
        )
    recorded = {sheet.recording.path.stem: sheet for sheet in sheets if sheet.recording}
    if len(recorded) <= 1:
        return sheets[0]
    if file.path.stem not in recorded:
        raise InputError(f"{file.path}: name it after its recording: {' or '.join(recorded)}")
    return recorded[file.path.stem]


def _check_whole(file: CorrectedFile, sheet: Sheet, *, resumed: bool) -> None:
    """Refuse a part cut out of an export, which keeps the stamp but has other times and words.

    The stamp's interval spans the whole export, unless a boundary on all tiers has split it.
    """
    tier, stamped = next(
        (tier, interval)
        for tier in file.tiers
        for interval in tier.intervals
        if Stamp.within(interval.text)
    )
    whole = any(_same_time(interval.end, sheet.seconds) for interval in tier.intervals)
    if not whole and resumed and not sheet.recording:  # its sheet has grown since the export
        starts = [ms(interval.start) for interval in file.tier(ROUNDS) or []]
        exported_starts = [span.start for span in sheet.tiers[ROUNDS]]
        whole = bool(starts) and starts == exported_starts[: len(starts)]
    if not (whole and _same_time(stamped.start, 0)):
        raise InputError(
            f"{file.path}: its tier {tier.name[:40]} runs from {stamped.start:.3f} to "
            f"{tier.intervals[-1].end:.3f} s, and the export's from 0 to {sheet.seconds:.3f} s. "
            "In a part that was extracted or shifted, words would be misplaced or lost. Make the "
            "corrections in the whole file."
        )


def _same_time(first: float, second: float) -> bool:
    return abs(ms(first) - ms(second)) <= _ROUNDING_MS


def next_layer(
    log: Log, readings: dict[int, CorrectedWords], sources: Sequence[LayerSource]
) -> Layer | None:
    """Return the newest layer updated with the corrected words, or None if nothing changes.

    `readings` holds the words of each corrected file, by the number of its recording.
    """
    before = newest_layer(log) or empty_layer(log)
    earlier = before.rounds
    words = _words_by_round(with_newest_layer(log), readings)
    rounds = dict(earlier)
    unheard = unheard_stretches(log)
    for raw in log.state.rounds:
        if raw.number not in words:
            continue
        said = [word.heard for word in words[raw.number] if word.heard]
        for candidate in (earlier.get(raw.number), layer_tokens(raw)):
            if candidate is not None and _comparable(candidate) == _comparable(said):
                rounds[raw.number] = candidate
                break
        else:
            if len(said) > MAX_ROUND_TOKENS:
                raise InputError(
                    f"{sources[0].name}, round {raw.number}: {len(said):,} words, "
                    f"and a round holds at most {MAX_ROUND_TOKENS:,}"
                )
            rounds[raw.number] = round_with_pauses(said, raw, unheard)
    origins = _origins(log, before, readings, rounds)
    if rounds == earlier and origins == (before.origins or {}):
        return None
    changes = {"sources": tuple(sources), "rounds": dict(sorted(rounds.items()))}
    return empty_layer(log).model_copy(update={**changes, "origins": origins or None})


def _origins(
    log: Log,
    before: Layer,
    readings: dict[int, CorrectedWords],
    rounds: dict[int, tuple[LayerToken, ...]],
) -> dict[int, Origin]:
    """Two partners have a file each, and one file checks only its own person's words."""
    owners = {recording.number: recording.by for recording in recordings_of(log)}
    origins = dict(before.origins or {})
    for played in log.state.rounds:
        number = played.number
        people = {owners.get(part) for part, each in readings.items() if number in each.rounds}
        origin = before.origin(number)
        if not people or origin.checked_whole:
            continue
        by = people.pop()
        if by and not people and len(set(owners.values())) > 1:
            check = _whole_round(played, rounds[number], by)
            checked = tuple(dict.fromkeys((*origin.checked, check)))
            origins[number] = Origin(machine=origin.machine, checked=checked)
        elif number in origins:
            origins[number] = Origin(machine=origin.machine, checked_whole=True)
    return origins


def _whole_round(played: Round, heard: Iterable[LayerToken], by: Speaker) -> Span:
    own = (each.token for each in heard if each.by == by and each.token.text != PAUSE)
    times = [time for token in own for time in (token.start, token.end) if time is not None]
    times += [played.started, played.ended or played.started]
    return Span(start=min(times), end=max(times), by=by)


def empty_layer(log: Log) -> Layer:
    made = datetime.now().astimezone().isoformat(timespec="seconds")
    return Layer(session=session_key(log), made=made, sources=(), rounds={})


def keep_private_marks(log: Log, reading: CorrectedWords, sheet: Sheet, stamp: Stamp | None) -> int:
    """Put back the marks that were made after the file was exported. Returns how many.

    The file still has those words, and whoever edited it has not chosen to make them public.
    """
    newest = newest_layer(log)
    if newest is None:
        return 0
    exported = stamp and stamp.words in layers_of(log.folder) and read_layer(log, stamp.words)
    seen = private_spans(exported) if exported else []
    recordings = recordings_of(log)
    restored = 0
    for number in reading.rounds:
        for mark in newest.rounds.get(number, ()):
            token = mark.token
            if token.text != PRIVATE or token.start is None or token.end is None:
                continue
            span = Span(start=token.start, end=token.end, by=mark.by)
            under = [word for word in reading.words if word.heard and span.holds(word.heard)]
            recording = recording_at(recordings, ms(span.start + span.end) / 2, mark.by)
            still_marked = [word.text for word in under] == [PRIVATE]
            if span in seen or still_marked or recording != sheet.recording:
                continue
            reading.words = [word for word in reading.words if word not in under]
            reading.words.append(
                PlacedInterval(ms(span.start), ms(span.end), PRIVATE, number, mark)
            )
            restored += 1
    return restored


def reverted_rounds(log: Log, layer: Layer) -> list[int]:
    """Return the rounds that the newest saved layer corrects and `layer` sets back to raw."""
    pairs = zip(log.state.rounds, with_newest_layer(log).state.rounds, strict=True)
    return [
        raw.number
        for raw, latest in pairs
        if raw.tokens != latest.tokens and layer.rounds.get(raw.number) == layer_tokens(raw)
    ]


def save_layer(folder: Path, layer: Layer) -> str:
    with locked_layers(folder):
        name = next_layer_name(folder, "corrected")
        write_layer(folder, name, layer)
    return name


@contextmanager
def locked_layers(folder: Path) -> Iterator[None]:
    """Keep other programs from saving a layer of this session meanwhile."""
    layers = folder / LAYERS_FOLDER
    try:
        with file_lock(layers / ".lock", timeout=20):
            yield
    except OSError as error:
        raise InputError(f"{layers}: cannot write there: {error.strerror}") from error


def next_layer_name(folder: Path, kind: LayerKind) -> str:
    return f"{kind}-{max(map(layer_number, layers_of(folder)), default=0) + 1}"


def write_layer(folder: Path, name: str, layer: Layer) -> None:
    content = layer.model_dump_json(exclude_none=True).encode()
    replace_file(folder / LAYERS_FOLDER / f"{name}.json", content)


def _words_by_round(
    current: Log, readings: dict[int, CorrectedWords]
) -> dict[int, list[PlacedInterval]]:
    """Return each corrected round's words. Those in an uncorrected recording stay as they are."""
    corrected_rounds = [number for reading in readings.values() for number in reading.rounds]
    words: dict[int, list[PlacedInterval]] = {number: [] for number in corrected_rounds}
    recordings = recordings_of(current)
    for token in lay_out(current, rigid=bool(recordings)).tokens:
        recording = recording_at(recordings, token.middle, token.by)
        reading = readings.get(recording.number if recording else 0)
        replaced = reading is not None and token.round in reading.rounds
        if token.round in words and token.text != PAUSE and not replaced:
            words[token.round].append(token)
    for reading in readings.values():
        for word in reading.words:
            words[word.round].append(word)
    return {number: sorted(said, key=lambda word: word.middle) for number, said in words.items()}


def _comparable(heard: Iterable[LayerToken]) -> object:
    """Return a value that is equal for the same words. Order matters only for untimed ones."""
    words = [(each.token, each.by) for each in heard if each.token.text != PAUSE]
    return Counter(words), [token.text for token, _ in words if token.start is None]


def unheard_stretches(log: Log) -> list[Stretch]:
    """Return the times of lost audio and of a paused game, which are no hesitations."""
    stretches = []
    since = None
    for event in log.events:
        match event:
            case ev.Notice(start=float(start), end=float(end)):
                stretches.append((start, end))
            case ev.Paused() if since is None:
                since = event.t
            case ev.Resumed() if since is not None:
                stretches.append((since, event.t))
                since = None
    return stretches


def round_with_pauses(
    words: Sequence[LayerToken], raw: Round, unheard: Sequence[Stretch]
) -> tuple[LayerToken, ...]:
    heard = with_pauses(words, layer_tokens(raw), unheard)
    return _describers_pauses(heard, raw.seats.describing) if raw.seats.two_people else heard


def with_pauses(
    words: Sequence[LayerToken], logged: Sequence[LayerToken], unheard: Sequence[Stretch]
) -> tuple[LayerToken, ...]:
    """Put pauses between the words.

    A silence whose edges have not moved keeps its logged pauses. Others are counted anew.
    """
    logged_pauses = _pauses_by_gap(logged)
    heard: list[LayerToken] = []
    quiet_from: float | None = None
    for word in words:
        start = word.token.start
        if quiet_from is not None and start is not None:
            pauses = logged_pauses.get((quiet_from, start))
            if pauses is None:
                pauses = _pauses_in(quiet_from, start, unheard)
            heard += pauses
        heard.append(word)
        quiet_from = _silence_start(quiet_from, word)
    if words:
        heard += logged_pauses.get((quiet_from, None), [])  # the pauses after the last word
    return tuple(heard)


def _describers_pauses(heard: Iterable[LayerToken], describer: Speaker) -> tuple[LayerToken, ...]:
    """Of two people only the describer hesitates, and not after a word of the other's."""
    kept: list[LayerToken] = []
    for each in heard:
        if each.token.text != PAUSE:
            kept.append(each)
        elif kept and kept[-1].by == describer:
            kept.append(each.model_copy(update={"by": describer}))
    return tuple(kept)


def _pauses_by_gap(logged: Iterable[LayerToken]) -> dict[_Gap, list[LayerToken]]:
    gaps: dict[_Gap, list[LayerToken]] = {}
    pauses: list[LayerToken] = []
    quiet_from = None
    for heard in logged:
        if heard.token.text == PAUSE:
            pauses.append(heard)
            continue
        gaps[quiet_from, heard.token.start] = pauses
        pauses = []
        quiet_from = _silence_start(quiet_from, heard)
    return {**gaps, (quiet_from, None): pauses}


def _silence_start(quiet_from: float | None, word: LayerToken) -> float | None:
    """Return when the silence after `word` begins, or None if the word is untimed."""
    return None if word.token.end is None else max(word.token.end, quiet_from or 0.0)


def _pauses_in(start: float, end: float, unheard: Sequence[Stretch]) -> list[LayerToken]:
    """Return the pauses of a silence, leaving out its unheard stretches."""
    holes = sorted((first, last) for first, last in unheard if first < end and last > start)
    pauses = []
    for first, last in (*holes, (end, end)):
        pauses += pauses_between(start, first)
        start = max(start, min(last, end))
    return [LayerToken(token=pause, t=pause.end or end) for pause in pauses]
