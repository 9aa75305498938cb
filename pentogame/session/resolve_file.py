"""Runs the live game's speech and resolver code over rounds from a file, as fast as it can."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import HIDDEN_TARGET, Round
from pentogame.records.round_file import FileRound, check_family
from pentogame.resolve.stored import StoredModel, load_model
from pentogame.session.beliefs import BeliefTracker
from pentogame.session.hints import Hinter, vocabulary_for_hints
from pentogame.session.intake import Intake
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.language import Language, language_named
from pentogame.words.tokens import MAX_ROUND_TOKENS, Token, spoken
from pentogame.words.transcript import Transcript, apply_edits

if TYPE_CHECKING:
    from pentogame.speech.recogniser import Recogniser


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
            if given.audio:
                from pentogame.speech.sound_files import check_sound_file

                check_sound_file(given.audio)
                recogniser(spoken_in)
            elif given.words is None:
                raise InputError("it has neither text nor audio")
        except InputError as error:
            raise InputError(f"{given.where}: {error}") from error

    last_rounds = {(given.scene.family, given.speaker): given for given in rounds}
    learners: dict[tuple[str, str | None], Learner] = {}
    for given in rounds:
        family = given.scene.family
        key = (family, given.speaker)
        learner = learners.pop(key, None) or Learner({family: stored(family).model}, adapt=adapt)
        if given.audio:
            from pentogame.speech.segmenter import hear_file

            spoken_in = stored(family).manifest.language
            hinter(family).prepare(given.scene, learner.lessons)
            hearings = hear_file(given.audio, recogniser(spoken_in))
            answer, played = _answer(given, learner, hearings, language_named(spoken_in))
        else:
            # A text is all description, so no word of it is taken for a command.
            answer, played = _answer(given, learner, _word_by_word(given.words or []), Language())
        yield answer
        if last_rounds[key] is not given:
            learners[key] = learner
            if given.speaker and given.target:
                learner.learn_from(replace(played, target=given.target, outcome="found"))


def _word_by_word(words: list[str]) -> Iterator[Hearing]:
    for word in words:
        yield Speech(0.0, 0.0, (Token(word),), final=True)


def _answer(
    given: FileRound, learner: Learner, hearings: Iterator[Hearing], language: Language
) -> tuple[dict[str, Any], Round]:
    """The answer, and the round as it stands after the last word."""
    journal = Journal(None, lambda: 0.0)
    if not given.audio:
        journal.emit(ev.InputChosen(source="typed"))
    journal.emit(ev.RoundStarted(round=1, scene=given.scene, target=HIDDEN_TARGET))
    resolver = learner.resolver_for(journal.round)
    assert resolver
    intake = Intake(1, language)
    tracker = BeliefTracker(journal, resolver)
    # `heard` also holds the commands, which the round's words leave out.
    verbatim = Transcript()
    tokens: list[Token] = []
    heard = ""
    best = None
    steps: list[dict[str, Any]] = []
    for hearing in hearings:
        tokens = apply_edits(tokens, verbatim.edits_for(hearing))
        if len(tokens) > MAX_ROUND_TOKENS:
            raise InputError(f"{given.where}: more than {MAX_ROUND_TOKENS:,} words and pauses")
        taken = intake.take(hearing, journal.state)
        if taken and taken.events:
            tracker.log_words(taken.events)
            tracker.update_highlight()
            _drop_old_beliefs(journal)
        before = (heard, best)
        heard = " ".join(spoken(token.text for token in tokens))
        best = journal.round.hypothesis
        if (heard, best) != before:
            time = {"time": round(hearing.time, 3)} if given.audio else {}
            steps.append({"heard": heard, "best": best, **time})
    belief = resolver.belief
    answer = {
        "id": given.id,
        "heard": heard,
        "ranking": sorted(belief, key=lambda piece: -belief[piece]),
        "probabilities": belief,
        "steps": steps,
    }
    return answer, journal.round


def _drop_old_beliefs(journal: Journal) -> None:
    """Nothing goes back before the last final word, and all beliefs would be words times pieces."""
    steps = list(journal.round.steps)
    final_steps = sum(step.final for step in steps)
    for index in reversed(range(final_steps - 1)):
        if steps[index].belief is None:
            break
        steps[index] = replace(steps[index], belief=None)
    journal.state = replace(journal.state, round=replace(journal.round, steps=tuple(steps)))
