"""A round in which the resolver converses: it understands replies, and asks real questions."""

import math
from typing import Any

from pentogame.dialogue.questions import CONFIDENT, best_question
from pentogame.dialogue.texts import texts_in
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.resolve.base import Resolver
from pentogame.session.beliefs import ConversationTracker
from pentogame.session.intake import Taken
from pentogame.session.journal import Journal
from pentogame.session.rounds.resolver import ResolverRound, Response
from pentogame.session.rounds.waiting import seconds_to_wait
from pentogame.words.hearing import Speech
from pentogame.words.tokens import FILLERS, MAX_ROUND_TOKENS, spoken

# With less of the belief on the leader, the game owns up to a word that it does not know.
_LOST = 0.5
_LONGEST_QUOTED_WORD = 30


class ConversationRound(ResolverRound):
    _tracker: ConversationTracker

    def __init__(self, journal: Journal, resolver: Resolver[Any], *, acts: bool = True) -> None:
        super().__init__(journal, resolver, acts=acts)
        assert journal.state.session
        self._resolver = resolver
        self._texts = texts_in(journal.state.session.language)

    def tick(self) -> None:
        if self._journal.state.study.prompt:
            self._quiet_since = self._journal.now()
        super().tick()

    def _after_speech(self, speech: Speech, taken: Taken) -> None:
        if not speech.final:
            return
        current = self._journal.round
        self._quiet_since = speech.end or speech.time
        meant = self._tracker.interpret(unclear=speech.unclear)
        if meant is None:
            return
        began_too_early = current.asking and speech.end and speech.start < current.asking.t
        if began_too_early and meant.act in ("yes", "unsure"):
            meant = self._tracker.interpret(unclear=True) or meant
        self._follow(meant)
        if len(current.steps) >= MAX_ROUND_TOKENS:
            self.end("skipped")
        elif meant.act == "yes" and current.question:
            self._take_turn(math.inf)

    def _follow(self, meant: ev.Understood) -> None:
        heard = " ".join(meant.words)
        if self._journal.round.asking:
            if meant.restart or meant.act in ("describe", "dunno"):
                self._close_question("more")
            elif meant.act in ("yes", "no"):
                self._close_question(meant.act, heard)
        self._tracker.log_meaning(meant)
        self._tracker.update_highlight()
        if meant.act == "help":
            self._journal.emit(ev.Remarked(round=self._number, text=self._texts.help))
        elif meant.act == "restart":
            self._journal.emit(ev.Remarked(round=self._number, text=self._texts.restarted))
        self._has_new_words = meant.act not in ("aside", "help")

    def _close_words(self) -> None:
        super()._close_words()
        if meant := self._tracker.interpret():
            self._tracker.log_meaning(meant)

    def _answer(self, yes: bool, heard: str | None = None) -> None:
        super()._answer(yes, heard)
        if not self._journal.round.outcome:
            self._tracker.log_belief()
            source = self._journal.state.input
            if source and source.source == "typed":  # no silence will come
                self._take_turn(math.inf)

    def _own_response(self, silence: float) -> Response | None:
        current = self._journal.round
        turn = current.turns[-1] if current.turns else None
        if self._journal.state.study.prompt and silence < math.inf:
            return None
        if current.asking:
            return self._asked_again(current) if turn and turn.act == "unsure" else None
        if not _has_clues(current):
            return None
        share, piece = max(zip(current.belief, current.scene.ids, strict=True))
        # After a wrong pick it gives the player time to say what was wrong, and risks no second.
        has_replied = turn is None or turn.answer is not None or turn.act is not None
        dangling = self._language.has("dialogue.dangling", spoken(current.tokens)[-1:])
        is_answer = turn is not None and turn.answer in ("yes", "no") and not dangling
        sureness = max(share, CONFIDENT) if is_answer else share
        if silence < seconds_to_wait(sureness, dangling=dangling or not has_replied):
            return None
        if share >= CONFIDENT and has_replied and not current.doubted:
            return ev.Picked(round=self._number, piece=piece)
        question = best_question(current, self._texts)
        unknown = self._unknown_word(current) if share < _LOST and not question.piece else None
        if unknown:
            text = f"{self._texts.unknown_word.format(word=unknown)} {question.text}"
            return question.model_copy(update={"text": text})
        return question

    def _asked_again(self, current: Round) -> ev.Asked:
        assert current.asking
        last_words = spoken(current.tokens)[-1:]
        means_a_place = current.question and self._language.has("dialogue.yes_or_place", last_words)
        text = self._texts.yes_or_place if means_a_place else self._texts.yes_or_no
        return current.asking.model_copy(update={"text": text})

    def _unknown_word(self, current: Round) -> str | None:
        """The longest such word among those since the game's last turn."""
        steps = current.steps[current.turns[-1].start if current.turns else 0 :]
        words = spoken(step.token.text for step in steps if step.use == "describes")
        unknown = (
            word
            for word in words
            if len(word) <= _LONGEST_QUOTED_WORD
            and word not in FILLERS
            and self._resolver.source_of(word) == "nobody"
        )
        return max(unknown, key=len, default=None)


def resolver_round(
    journal: Journal, resolver: Resolver[Any] | None, *, acts: bool = True
) -> ResolverRound:
    """The runner for the journal's current round, in which the resolver picks."""
    if resolver and journal.round.converses:
        return ConversationRound(journal, resolver, acts=acts)
    return ResolverRound(journal, resolver, acts=acts)


def _has_clues(current: Round) -> bool:
    """Whether the player has told it anything that still stands."""
    replies = (turn.relations or turn.answer in ("yes", "no") for turn in current.turns)
    return bool(current.player_tokens) or any(replies)
