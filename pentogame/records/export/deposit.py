"""Turns sessions into ones that can be published: new IDs, and nothing that points to a person."""

import math
import tomllib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from pentogame.game import events as ev
from pentogame.game.state import state_after
from pentogame.records.chat import Numbering, renumbered, seconds_into_trial
from pentogame.records.examples import speaker_of
from pentogame.records.export.selection import ExportedSession
from pentogame.records.log import Log
from pentogame.words.tokens import PAUSE

WITHHELD = "[withheld]"

_KEPT_OF_HEADER = (
    "kind language program board rounds resolver model adapt swap_roles converses challenge corpus "
    "credit"
)


@dataclass
class StudyWording:
    """What the session's copy of its study file says. With no readable copy, it says nothing."""

    prompts: set[str] = field(default_factory=set)
    choices: set[tuple[str, str]] = field(default_factory=set)
    """Each question's id with each of its choices."""
    consent: dict[str, str] = field(default_factory=dict)
    design: str | None = None

    @classmethod
    def of(cls, folder: Path) -> "StudyWording":
        try:
            study = tomllib.loads((folder / "study.toml").read_text(encoding="utf-8-sig"))
        except (OSError, ValueError):
            return cls()
        wording = cls(design=_plain(study.get("design", "within")).lower())
        for table in _tables(study):
            if "key" in table and "text" in table:
                wording.prompts.add(_plain(table["text"]))
            if isinstance(choices := table.get("choices"), list):
                wording.choices |= {(_plain(table.get("id")), _plain(each)) for each in choices}
            for key in ("consent_research", "consent_audio"):
                if key in table:
                    wording.consent[key] = _plain(table[key])
        return wording


def _plain(text: object) -> str:
    return " ".join(str(text).split())


def _tables(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _tables(each)


class Deposit:
    """Sessions must come in a random order, as the new IDs count them. No key is kept."""

    def __init__(self) -> None:
        self._numbering = Numbering()

    def anonymous(self, session: ExportedSession, wording: StudyWording) -> ExportedSession:
        log = session.log
        header = self._header(log)
        scripted = wording.prompts | _games_sentences(log)
        events: list[ev.Event] = [header]
        for event in log.events[1:]:
            if isinstance(event, ev.ChatTrial):
                events.append(self._chat_trial(event))
            elif kept := _anonymous_event(event, header, scripted, wording):
                events.append(kept)
        return replace(
            session,
            log=Log(log.folder, header, events, state_after(events)),
            name=self._id("session", log.folder),
            silenced=(*session.silenced, *_outside_trials(log)),
        )

    def _id(self, kind: str, thing: Hashable) -> str:
        return f"{kind}-{self._numbering.number(kind, thing):03}"

    def _header(self, log: Log) -> ev.SessionStarted:
        old = log.header
        study = old.study
        if study:
            # Lists are dealt in the order of enrolment, so only their grouping is kept.
            number = self._numbering.number(("list", study.name), study.list)
            study = study.model_copy(update={"list": number, "replaces": None})
        kept = {name: getattr(old, name) for name in _KEPT_OF_HEADER.split()}
        note = old.note if old.note == ev.DEMO_NOTE else None
        ids = {person: self._id("speaker", (speaker_of(log), person)) for person in old.people}
        kept |= {"speaker": ids["speaker"], "second_speaker": ids.get("listener")}
        return ev.SessionStarted(**kept, study=study, note=note)

    def _chat_trial(self, trial: ev.ChatTrial) -> ev.ChatTrial:
        def undated(entry: ev.ChatMessage | ev.ChatChoice) -> object:
            return entry.model_copy(update={"time": seconds_into_trial(entry)})

        trial = renumbered(trial, self._numbering)
        messages = tuple(map(undated, trial.messages))
        choices = tuple(map(undated, trial.choices))
        return trial.model_copy(update={"players": (), "messages": messages, "choices": choices})


def last_part(path: str) -> str:
    """Return a file's or folder's own name, whichever system's path it is."""
    return PureWindowsPath(path).name


def _games_sentences(log: Log) -> set[str]:
    said = (event for event in log.events if isinstance(event, ev.Asked | ev.Remarked))
    return {_plain(event.text) for event in said if event.text}


def _anonymous_event(
    event: ev.Event, header: ev.SessionStarted, scripted: set[str], wording: StudyWording
) -> ev.Event | None:
    changes: dict[str, object] = {}
    match event:
        case ev.Noted() | ev.Forgot() | ev.Retracted(what="note"):
            return None
        case ev.QuestionAnswered():
            is_choice = (_plain(event.question), _plain(event.answer)) in wording.choices
            return event if is_choice else None
        case ev.Flagged():
            changes = {"reason": WITHHELD}
        case ev.PromptStarted() if header.study and _plain(event.text) not in scripted:
            changes = {"text": WITHHELD}
        case ev.InputChosen():
            changes = {"name": None}
        case ev.Notice():
            changes = {"message": ""}
        case ev.Restarted():
            changes = {"started": ""}
        case ev.RoundStarted(
            trial=ev.Trial(stimulus=ev.Stimulus(sound=str(sound)) as given) as trial
        ):
            stimulus = given.model_copy(update={"sound": last_part(sound)})
            changes = {"trial": trial.model_copy(update={"stimulus": stimulus})}
    return event.model_copy(update=changes) if changes else event


def _outside_trials(log: Log) -> Iterator[tuple[float, float]]:
    """Yield the times before, between and after the rounds, and those of the game's pauses.

    A sentence that is under way at a round's result is kept to its end. Where the computer
    describes or people type, nobody can mark what is said as private, so no sound is kept.
    """
    last_events = {each.round: each.t for each in log.events if isinstance(each, ev.RoundEvent)}
    quiet_from = -math.inf
    for played in log.state.rounds:
        if played.is_chat or not played.seats.player_describes:
            continue
        yield quiet_from, played.started
        ended = last_events[played.number] if played.ended is None else played.ended
        words = (step.token for step in played.steps if step.token.text != PAUSE)
        quiet_from = max([ended, quiet_from, *(token.end or 0.0 for token in words)])
    yield quiet_from, math.inf
    yield from ((spell.start, spell.end) for spell in log.state.deaf if spell.cause == "pause")
