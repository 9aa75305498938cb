"""Runs the live game's speech and resolver code over rounds from a file, as fast as it can."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pentogame.describe.vocabulary import Vocabulary
from pentogame.errors import InputError
from pentogame.game.events import RoundStarted
from pentogame.records.round_file import FileRound, check_family
from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.stored import StoredModel, load_model
from pentogame.session.hints import hints_for, vocabulary_for_hints
from pentogame.session.journal import Journal
from pentogame.session.understanding import Understanding
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.tokens import MAX_ROUND_TOKENS, Token, spoken, without_outer_pauses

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
    def vocabulary(family: str) -> Vocabulary | None:
        return vocabulary_for_hints(family, stored(family).manifest.language, model)

    @cache
    def recogniser(language: str) -> "Recogniser":
        from pentogame.speech.engines import choose_engine

        return choose_engine(engine, language).load()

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

    last_round = {(given.scene.family, given.speaker): given for given in rounds}
    resolvers: dict[tuple[str, str | None], Resolver[Any]] = {}
    learnt: dict[tuple[str, str | None], list[Example]] = defaultdict(list)
    for given in rounds:
        key = family, _ = given.scene.family, given.speaker
        if key not in resolvers:
            resolvers[key] = stored(family).model.resolver(adapt=adapt)
        listener = resolvers.pop(key) if last_round[key] is given else resolvers[key]
        if given.audio:
            from pentogame.speech.listener import hear_file

            engine_in_use = recogniser(stored(family).manifest.language)
            engine_in_use.expect(hints_for(vocabulary(family), given.scene, learnt[key]))
            hearings = hear_file(given.audio, engine_in_use)
        else:
            hearings = _word_by_word(given.words or [])
        answer, tokens = _answer(given, listener, hearings)
        yield answer
        if adapt and given.speaker and given.target and tokens:
            learnt[key].append(Example(given.scene, tokens, given.target))
            listener.learn(learnt[key][-1])


def _word_by_word(words: list[str]) -> Iterator[Hearing]:
    for word in words:
        yield Speech(0.0, 0.0, (Token(word),), final=True)


def _answer(
    given: FileRound, resolver: Resolver[Any], hearings: Iterable[Hearing]
) -> tuple[dict[str, Any], tuple[str, ...]]:
    journal = Journal(None, lambda: 0.0)
    # The state needs some target, and the real one has no business here.
    journal.emit(RoundStarted(round=1, scene=given.scene, target=given.scene.ids[0]))
    understanding = Understanding(journal, resolver)
    steps: list[dict[str, Any]] = []
    shown: tuple[str, str | None] = ("", None)
    for hearing in hearings:
        understanding.hear(hearing)
        if len(journal.round.steps) > MAX_ROUND_TOKENS:
            raise InputError(f"{given.where}: more than {MAX_ROUND_TOKENS:,} words and pauses")
        _drop_old_beliefs(journal)
        now = " ".join(spoken(journal.round.tokens)), journal.round.hypothesis
        if now != shown:
            shown = now
            time = {"time": round(hearing.time, 3)} if given.audio else {}
            steps.append({"heard": now[0], "best": now[1], **time})
    belief = resolver.belief
    answer = {
        "id": given.id,
        "heard": shown[0],
        "ranking": sorted(belief, key=lambda piece: -belief[piece]),
        "probabilities": belief,
        "steps": steps,
    }
    return answer, without_outer_pauses(journal.round.tokens)


def _drop_old_beliefs(journal: Journal) -> None:
    """Nothing goes back before the last final word, and all beliefs would be words times pieces."""
    steps = list(journal.round.steps)
    for index in reversed(range(journal.round.committed - 1)):
        if steps[index].belief is None:
            break
        steps[index] = replace(steps[index], belief=None)
    journal.state = replace(journal.state, round=replace(journal.round, steps=tuple(steps)))
