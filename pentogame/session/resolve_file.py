"""Runs the live game's speech and resolver code over rounds from a file, as fast as it can."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pentogame.dialogue.texts import texts_in
from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import HIDDEN_TARGET, Round
from pentogame.records.round_file import FileRound, FileTurn, check_family
from pentogame.resolve.manifest import Manifest
from pentogame.resolve.stored import StoredModel, load_model
from pentogame.session.hints import Hinter, vocabulary_for_hints
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.rounds.conversation import resolver_round
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.tokens import MAX_ROUND_TOKENS, Token, spoken
from pentogame.words.transcript import Transcript, apply_edits

if TYPE_CHECKING:
    from pentogame.speech.recogniser import Recogniser

_BELIEFS_KEPT = 100


def resolve_rounds(
    rounds: Sequence[FileRound],
    *,
    resolver: str,
    model: Path | None,
    language: str | None,
    engine: str,
    adapt: bool,
) -> Iterator[dict[str, Any]]:
    """One answer for each round. A speaker's round is learnt from only after its answer."""

    @cache
    def stored(family: str) -> StoredModel:
        check_family(family, model)
        return load_model(resolver, family, language, model)

    @cache
    def recogniser(spoken_in: str) -> "Recogniser":
        from pentogame.speech.engines import choose_engine

        return choose_engine(engine, spoken_in).load()

    @cache
    def hinter(family: str) -> Hinter:
        spoken_in = stored(family).manifest.language
        return Hinter(recogniser(spoken_in), vocabulary_for_hints(family, spoken_in, model))

    for given in rounds:
        try:
            spoken_in = stored(given.scene.family).manifest.language
            for sound in given.sounds:
                from pentogame.speech.sound_files import check_sound_file

                check_sound_file(sound)
                recogniser(spoken_in)
            if not given.turns and not given.is_dialogue:
                raise InputError("it has neither text nor audio nor turns")
        except InputError as error:
            raise InputError(f"{given.where}: {error}") from error

    last_rounds = {(given.scene.family, given.speaker): given for given in rounds}
    learners: dict[tuple[str, str | None], Learner] = {}
    for given in rounds:
        family = given.scene.family
        key = (family, given.speaker)
        learner = learners.pop(key, None) or Learner({family: stored(family).model}, adapt=adapt)
        manifest = stored(family).manifest
        played = _PlayedRound(given, learner, _header(given, manifest))
        if given.sounds:
            hinter(family).prepare(given.scene, learner.lessons)
        for turn in given.turns:
            if turn.audio:
                hinter(family).expect_reply(played.awaits_reply)
                played.hear_sound(turn.audio, recogniser(manifest.language))
            else:
                played.take(turn)
        yield played.answer()
        if last_rounds[key] is not given:
            learners[key] = learner
            if given.speaker and given.target:
                found = replace(played.round, target=given.target, outcome="found")
                learner.learn_from(found, manifest.language)


def _header(given: FileRound, manifest: Manifest) -> ev.SessionStarted:
    """A model of format 1 gives the beliefs that it always gave: it hears every word of a text."""
    if manifest.format > 1 or given.is_dialogue:
        return ev.SessionStarted(kind="play", language=manifest.language, converses=True)
    language = manifest.language if given.sounds else ""
    return ev.SessionStarted(kind="play", language=language)


class _PlayedRound:
    """One round in the game's own runner, which takes no turn but those that the file gives."""

    def __init__(self, given: FileRound, learner: Learner, header: ev.SessionStarted) -> None:
        self._given = given
        self._now = 0.0
        self._journal = Journal(None, lambda: self._now)
        self._journal.emit(header)
        self._journal.emit(ev.InputChosen(source="file" if given.sounds else "typed"))
        self._journal.emit(ev.RoundStarted(round=1, scene=given.scene, target=HIDDEN_TARGET))
        self._runner = resolver_round(self._journal, learner.resolver_for(self.round), acts=False)
        self._this_one = texts_in(header.language).this_one
        # `heard` also holds the commands, which the round's words leave out.
        self._verbatim = Transcript()
        self._tokens: list[Token] = []
        self._steps: list[dict[str, Any]] = []

    @property
    def round(self) -> Round:
        return self._journal.round

    @property
    def awaits_reply(self) -> bool:
        turns = self.round.turns
        return bool(self.round.asking or (turns and turns[-1].start == len(self.round.steps)))

    def take(self, turn: FileTurn) -> None:
        if self.round.outcome:
            return
        if turn.asked:
            self._journal.emit(ev.Asked(round=1, piece=turn.asked))
        elif turn.picked:
            self._journal.emit(ev.Picked(round=1, piece=turn.picked))
        words = tuple(map(Token, turn.words or ()))
        for count in range(1, len(words) + 1):
            self._hear(Speech(self._now, self._now, words[:count], final=count == len(words)))

    def hear_sound(self, sound: Path, recogniser: "Recogniser") -> None:
        from pentogame.speech.segmenter import hear_file

        for hearing in hear_file(sound, recogniser, self._now):
            self._now = max(self._now, hearing.time)
            self._hear(hearing)

    def answer(self) -> dict[str, Any]:
        shares: Sequence[float] = self._runner.exact_belief
        if self.round.declined or self.round.picks:
            shares = replace(self.round, prior=tuple(shares), steps=(), turns=()).belief
        action = self._action()
        belief = dict(zip(self._given.scene.ids, shares, strict=True))
        return {
            "id": self._given.id,
            "heard": self._heard,
            "ranking": sorted(belief, key=lambda piece: -belief[piece]),
            "probabilities": belief,
            "steps": self._steps,
            "action": action,
        }

    @property
    def _heard(self) -> str:
        return " ".join(spoken(token.text for token in self._tokens))

    def _action(self) -> dict[str, str]:
        response = self._runner.response()
        if response is None:
            return {"do": "wait"}
        if isinstance(response, ev.Picked):
            return {"do": "pick", "piece": response.piece}
        piece = {"piece": response.piece} if response.piece else {}
        return {"do": "ask", **piece, "text": response.text or self._this_one}

    def _hear(self, hearing: Hearing) -> None:
        self._tokens = apply_edits(self._tokens, self._verbatim.edits_for(hearing))
        if len(self._tokens) > MAX_ROUND_TOKENS:
            raise InputError(
                f"{self._given.where}: more than {MAX_ROUND_TOKENS:,} words and pauses"
            )
        self._runner.listen(hearing)
        self._drop_old_beliefs()
        step = {"heard": self._heard, "best": self.round.hypothesis}
        last = self._steps[-1] if self._steps else {"heard": "", "best": None}
        if any(last[key] != value for key, value in step.items()):
            time = {"time": round(hearing.time, 3)} if self._given.sounds else {}
            self._steps.append(step | time)

    def _drop_old_beliefs(self) -> None:
        """Nothing goes back so far, and all beliefs together would be words times pieces."""
        steps = list(self.round.steps)
        for index in reversed(range(len(steps) - _BELIEFS_KEPT)):
            if steps[index].belief is None:
                break
            steps[index] = replace(steps[index], belief=None)
        lighter = replace(self.round, steps=tuple(steps))
        self._journal.state = replace(self._journal.state, round=lighter)
