"""The data sheet of a deposit: its design, its consent, and how each transcript was made."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.records.export.deposit import WITHHELD, StudyWording, last_part
from pentogame.records.export.measures import Measures, measures_of
from pentogame.records.export.private import ESTIMATED_MARGIN, MEASURED_MARGIN
from pentogame.records.export.selection import ExportedSession, Selection
from pentogame.records.export.speech import is_word
from pentogame.version import __version__
from pentogame.words.tokens import PRIVATE

DATA_SHEET = "DATASHEET.txt"

_WIDTH = 96
_REMOVED = (
    "Sessions, speakers and counterbalancing lists are numbered at random. No key was kept.",
    "Dates, seeds, notes, free answers, and the names of devices and folders are left out. Reasons "
    f"for flags and sentences that the wizard typed read {WITHHELD}.",
    "Recordings keep their length, and are silent outside the trials in which a person describes "
    "aloud, and in pauses of the game.",
    f"Words that were marked as private read {PRIVATE}. They are silenced in every recording of "
    f"their session, with {MEASURED_MARGIN:g} s on both sides, or where their times are estimated, "
    f"with their whole utterance and {ESTIMATED_MARGIN:g} s. Nothing unmarked was searched for.",
    "A voice can be recognised, and whoever holds the original sessions can match them to these.",
)


@dataclass
class _Source:
    """One study or corpus, or the played games."""

    sessions: int = 0
    speakers: set[str | None] = field(default_factory=set)
    languages: set[str] = field(default_factory=set)
    designs: set[str] = field(default_factory=set)
    families: set[str] = field(default_factory=set)
    blocks: int = 0
    rounds: Counter[str] = field(default_factory=Counter)
    """By the description of their condition."""
    consent: Counter[str] = field(default_factory=Counter)
    wordings: set[str] = field(default_factory=set)


class DataSheet:
    def __init__(self) -> None:
        self._sources = defaultdict[str, _Source](_Source)
        self._transcripts: dict[str, None] = {}

    def add(self, session: ExportedSession, wording: StudyWording) -> None:
        header = session.log.header
        rounds = session.log.state.rounds
        source = self._sources[_title(header)]
        source.sessions += 1
        source.speakers.update(map(header.id_of, header.people))
        source.languages.add(header.language)
        source.designs.update(filter(None, [wording.design]))
        source.families.update(played.scene.family for played in rounds)
        source.blocks = max([source.blocks, *(p.trial.block or 0 for p in rounds if p.trial)])
        source.rounds.update(map(_condition, measures_of(session.log)))
        source.consent[_consent(session)] += 1
        if header.study:
            for key, topic in (("consent_research", "research"), ("consent_audio", "sound")):
                if text := wording.consent.get(key):
                    source.wordings.add(f'Wording for {topic}: "{text}"')
                elif wording.design:
                    source.wordings.add(f"Wording for {topic}: the program's default")
        if header.corpus and not session.layer_rounds:
            self._transcripts[f"{_title(header)}: as its source has them, unless listed here"] = (
                None
            )
        else:
            self._transcripts[f"{session.name}: {_transcript(session)}"] = None

    def text(self, selection: Selection) -> str:
        lines = [
            "DATA SHEET",
            "",
            f"A reference-game data set, exported by pentogame {__version__}.",
        ]
        lines += _section("Design", self._design())
        lines += _section("Consent", self._consents(selection))
        lines += _section("How each transcript was made", map(_item, self._transcripts))
        lines += _section("What was removed", map(_item, _REMOVED))
        if selection.credits:
            lines += _section("Sources", map(_item, sorted(selection.credits)))
        return "\n".join([*lines, ""])

    def _design(self) -> Iterator[str]:
        for title, source in sorted(self._sources.items()):
            yield title
            yield _item(f"Sessions: {source.sessions:,}. Speakers: {len(source.speakers):,}")
            yield _item(
                f"Language: {_joined(source.languages)}. Pieces: {_joined(source.families)}"
            )
            if source.designs:
                yield _item(f"Conditions vary {_joined(source.designs)} participants")
            if source.blocks:
                yield _item(f"Blocks in a session: up to {source.blocks}")
            for condition, count in sorted(source.rounds.items()):
                yield _item(f"{condition}: {_counted(count, 'round')}")

    def _consents(self, selection: Selection) -> Iterator[str]:
        for title, source in sorted(self._sources.items()):
            yield title
            for consent, count in sorted(source.consent.items()):
                yield _item(f"{consent}: {_counted(count, 'session')}")
            yield from map(_item, sorted(source.wordings))
        declined = _counted(selection.without_consent, "session")
        yield f"Left out for lack of consent to research: {declined}."
        yield "Participants who withdrew are left out too."


def _title(header: ev.SessionStarted) -> str:
    if header.study:
        return f"Study {header.study.name}"
    return f"Corpus {header.corpus}" if header.corpus else "Played games"


def _condition(measures: Measures) -> str:
    played = measures.played
    trial = played.trial
    if trial is None:
        return f"Condition {measures.condition}" if measures.condition else "In all"
    if trial.practice:
        return "Practice"
    settings = {
        "the participant listens and picks": trial.stimulus,
        f"the {trial.listener} picks": not trial.stimulus,
        "typed chat": played.is_chat,
        "each has their own layout": played.matcher_scene,
        "live highlight": trial.highlight,
        "roles swap": trial.swap_roles,
        "the resolver asks questions": trial.questions,
        "responses are delayed": trial.delay,
        "a scripted wrong pick": trial.decoy,
        f"at most {trial.time_limit or 0:g} s": trial.time_limit,
    }
    return f"Condition {trial.condition} ({', '.join(text for text, on in settings.items() if on)})"


def _consent(session: ExportedSession) -> str:
    study = session.log.state.study
    if session.log.header.corpus:
        return "As its source obtained it"
    if not study.consents:
        return "The program holds no record of consent, so there is no sound"
    if study.withdrawn:
        return "One of two partners withdrew, so their words and all sound are left out"
    if study.may_share_audio:
        return "Agreed to research use and to the sharing of sound"
    if any(consent.share_audio for consent in study.consents):
        return "Both agreed to research use but only one to the sharing of sound, so there is none"
    return "Agreed to research use only, so there is no sound"


def _transcript(session: ExportedSession) -> str:
    log = session.log
    rounds = [played for played in log.state.rounds if played.seats.player_describes]
    if not rounds:
        return "no person described"
    inputs = (event for event in log.events if isinstance(event, ev.InputChosen))
    recognisers = _joined({event.recogniser for event in inputs if event.recogniser})
    methods = Counter(_method(session, played, recognisers) for played in rounds)
    facts = [f"{_counted(count, 'round')} {method}" for method, count in methods.items()]
    words = [step.token for played in rounds for step in played.steps if is_word(step)]
    measured = sum(word.start is not None and not word.estimated for word in words)
    facts.append(f"{measured:,} of {_counted(len(words), 'word')} with measured times")
    if marks := sum(word.text == PRIVATE for word in words):
        facts.append(_counted(marks, "private mark"))
    if log.header.note:
        facts.append(log.header.note)
    return "; ".join(facts)


def _method(session: ExportedSession, played: Round, recognisers: str) -> str:
    method = session.transcript(played)
    if method == "typed":
        return "typed"
    if method == "corpus":
        return "as the corpus has them"
    made = f"heard live by {recognisers}" if recognisers else "with no live recogniser on record"
    layer = session.layer if played.number in session.layer_rounds else None
    if machine := layer and layer.origin(played.number).machine:
        is_path = PureWindowsPath(machine).anchor or machine.startswith((".", "~"))
        made = f"transcribed by {last_part(machine) if is_path else machine}"
    if method in ("checked", "partly checked"):
        return f"{made} and {method} by a person"
    return f"{made}, unchecked"


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return ["", title.upper(), "", *lines]


def _item(text: str) -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
    )


def _joined(names: set[str]) -> str:
    return ", ".join(sorted(names))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
