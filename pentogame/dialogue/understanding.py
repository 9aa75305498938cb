"""Follows one round of conversation: what each utterance means, and the belief after them all."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from pentogame.dialogue.lessons import can_be_a_name
from pentogame.dialogue.reader import DIRECTIONS, RELATIONS, Reader, Reading
from pentogame.dialogue.relations import fits_of
from pentogame.game import events as ev
from pentogame.game.round import Round, Step, Turn, advance_round
from pentogame.resolve.base import Array, Resolver
from pentogame.scene.pieces import Scene
from pentogame.words.language import Language, Phrase
from pentogame.words.tokens import FILLERS, MARKS, PAUSE, spoken

# Talk is set aside if its log odds of being no description pass this bound, which rises with how
# much the words tell the resolver. That saves a nickname, which the reader has never seen.
_ODDS_TO_SET_ASIDE = -1.0
_ODDS_PER_NAT_TOLD = 0.6
_ODDS_PER_NAT_OF_A_NAME = 2.0
# It also rises with the share of words that describe or relate, and for a no to a question.
_ODDS_FOR_TELLING_WORDS = 2.5
_ODDS_FOR_A_LEADING_NO = 1.5
_LONGEST_NAME = 2
_NATS_OF_A_LEARNT_NAME = 1.0
_LONGEST_USE_OF_A_NAME = 5
# Above these odds the words count, but the game asks before it picks.
_ODDS_TO_DOUBT = -0.7
_SURE_OF_A_YES = 0.5
_SURE_OF_A_COMMAND = 0.5
_LEAST_RELATION = 0.25
_LEAST_DESCRIBING = 0.3
# A yes stands if its own description gives the piece this share of what it gives the best.
_FITS_WELL_ENOUGH = 0.15
# What led to a wrong guess may have been misunderstood, so its evidence is raised to this power.
_TRUST_AFTER_A_WRONG_GUESS = 0.8
# The same for a first description that was not enough.
_TRUST_IN_WHAT_LEFT_DOUBT = 0.8
# For the piece that was asked about. The round itself takes a no into account.
_AFTER_ANSWER = {"yes": 1e9, "more": 0.3, "no": 1.0}
_OPTION_REFUSED = 0.02
_CLEARLY_CHOSEN = 2.0
# A longer utterance is read only when it is over, or each word would cost as much as all before.
_LONGEST_READ_EARLY = 40


class Understanding:
    def __init__(
        self, resolver: Resolver[Any], reader: Reader, language: Language, scene: Scene
    ) -> None:
        """The resolver must have begun the scene. It is only ever given describing words."""
        self._resolver = resolver
        self._reader = reader
        self._language = language
        self._scene = scene
        self._given: Phrase = ()
        self._resolved = lru_cache(maxsize=16)(self._resolve)

    def belief(self, current: Round) -> Array:
        """Each piece's probability, before refused pieces are taken out. Open words count too."""
        if 0 < len(pending_words(current)) <= _LONGEST_READ_EARLY:
            current = advance_round(current, self.interpret(current))
        first, *later = _descriptions(current)
        if not current.turns:
            return self._resolved(first)
        scores = _TRUST_IN_WHAT_LEFT_DOUBT * np.log(self._evidence(first))
        answers = np.zeros_like(scores)
        for turn, description in zip(current.turns, later, strict=True):
            is_open = turn is current.turns[-1] and current.asking is not None
            if turn.piece and not is_open:
                scores *= _TRUST_AFTER_A_WRONG_GUESS
            counted = self._counted_option(turn.asked, tuple(spoken(description)))
            if counted is not None:
                answers += np.log(_OPTION_REFUSED + option_fits(counted, self._scene))
                continue
            evidence = self._evidence(description)
            scores += np.log(evidence * fits_of(turn.relations, self._scene))
            answers += np.log(self._answer_fits(turn, description, evidence))
        shares = np.exp(scores + answers - (scores + answers).max())
        return np.asarray(shares / shares.sum())

    def interpret(self, current: Round, *, unclear: bool = False) -> ev.Understood:
        """What the words since the last interpretation mean. There must be some."""
        words = pending_words(current)

        def understood(act: ev.Act, **more: Any) -> ev.Understood:
            return ev.Understood(round=current.number, act=act, words=words, **more)

        if unclear or FILLERS.issuperset(words):
            return understood("aside", doubtful=unclear)
        if self._counted_option(current.asking, words) is not None:
            return understood("describe", describing=range(len(words)))
        reading = self._reader.read(tuple(map(self._mended, words)))
        acts = reading.acts
        if self._restarts(reading):
            last = int(
                np.flatnonzero(reading.chances("restart") > _SURE_OF_A_COMMAND).max(initial=0)
            )
            describing = [place for place in _describing(reading, current) if place > last]
            act: ev.Act = "describe" if describing else "restart"
            return understood(act, describing=describing, restart=True)
        if acts["help"] > _SURE_OF_A_COMMAND:
            return understood("help")
        if current.asking and acts["dunno"] > _SURE_OF_A_COMMAND:
            return understood("dunno")
        odds = self._odds_of_aside(current, reading)
        if odds > _ODDS_TO_SET_ASIDE and self._has_learnt_name(words):
            doubtful = len(words) > _LONGEST_USE_OF_A_NAME
            return understood("describe", describing=range(len(words)), doubtful=doubtful)
        if self._is_aside(current, reading, words, odds):
            return understood("aside")
        doubtful = odds > _ODDS_TO_DOUBT and len(words) > _LONGEST_NAME
        if not current.turns:
            return understood("describe", describing=range(len(words)), doubtful=doubtful)
        relations = self._relations(reading, words, current.focus)
        describing = self._with_denial(_describing(reading, current), words, current.focus)
        act = self._reply_act(current, reading, [words[place] for place in describing], relations)
        if act in ("yes", "unsure"):
            relations = []
        return understood(act, describing=describing, relations=relations, doubtful=doubtful)

    def _restarts(self, reading: Reading) -> bool:
        if reading.acts["restart"] > _SURE_OF_A_COMMAND:
            return True
        addressed = reading.acts["aside"] < _SURE_OF_A_COMMAND
        return addressed and bool((reading.chances("restart") > _SURE_OF_A_COMMAND).sum() >= 2)

    def _mended(self, word: str) -> str:
        meant = self._resolver.as_meant(word)
        return word if len(meant) > 1 or self._reader.has_seen(word) else meant[0]

    def _odds_of_aside(self, current: Round, reading: Reading) -> float:
        """The log odds that the words are nothing that the game could use at this point."""
        acts = reading.acts
        usable = acts["describe"]
        if current.asking:
            usable += acts["yes"]
        # Before the game's first turn, a no can only be a self-repair: "no, the blue one".
        if current.turns or self._so_far(current) or _describing(reading, current):
            usable += acts["no"]
        return math.log((1 - usable + 1e-6) / (usable + 1e-6))

    def _is_aside(self, current: Round, reading: Reading, words: Phrase, odds: float) -> bool:
        so_far = self._so_far(current)
        is_empty = all(self._language.has("dialogue.empty", [word]) for word in words)
        if is_empty and not (so_far or current.turns):
            return True
        bound = _ODDS_TO_SET_ASIDE
        bound += _ODDS_FOR_TELLING_WORDS * (1 - float(reading.chances("chat").mean()))
        if current.asking and self._language.leading("dialogue.no", words):
            bound += _ODDS_FOR_A_LEADING_NO
        if odds < bound or self._is_known_reply(current, words):
            return False
        if len(words) > _LONGEST_NAME:
            return odds > bound + _ODDS_PER_NAT_TOLD * self._told(so_far, words)
        if not any(can_be_a_name(word, self._reader) for word in words):
            return True
        return odds > bound + _ODDS_PER_NAT_OF_A_NAME * self._told(so_far, words)

    def _has_learnt_name(self, words: Phrase) -> bool:
        own = (word for word in words if self._resolver.source_of(word) == "speaker")
        names = (word for word in dict.fromkeys(own) if can_be_a_name(word, self._reader))
        return any(self._told((), (word,)) > _NATS_OF_A_LEARNT_NAME for word in names)

    def _told(self, so_far: Phrase, words: Phrase) -> float:
        """How far the words move the resolver's belief, in nats."""
        before = self._resolved(so_far)
        after = self._resolved(so_far + words)
        return float(after @ np.log((after + 1e-12) / (before + 1e-12)))

    def _is_known_reply(self, current: Round, words: Phrase) -> bool:
        """Whether a question is open, and the words are a recogniser's spelling of yes or no."""
        lists = ("dialogue.lone_yes", "dialogue.lone_no")
        return bool(current.asking) and any(self._language.has(name, words) for name in lists)

    def _so_far(self, current: Round) -> Phrase:
        """The description since the game's last turn, without the words that are being read."""
        return _descriptions(current, current.understood)[-1]

    def _with_denial(self, describing: list[int], words: Phrase, focus: str | None) -> list[int]:
        """In "like that, just not blue" the "not" belongs to the description, if that is blue."""
        if not describing or not describing[0] or focus is None:
            return describing
        before = describing[0] - 1
        if not self._language.has("grammar.negation", [words[before]]):
            return describing
        is_of_focus = self._fit([words[place] for place in describing], focus) > 0.5
        return [before, *describing] if is_of_focus else describing

    def _fit(self, description: Sequence[str], piece: str) -> float:
        """The piece's share after these words alone, over the leader's."""
        evidence = self._evidence(tuple(description))
        return float(evidence[self._scene.index(piece)] / evidence.max())

    def _reply_act(
        self,
        current: Round,
        reading: Reading,
        description: Sequence[str],
        relations: Sequence[ev.Relation],
    ) -> ev.Act:
        acts = reading.acts
        words = pending_words(current)
        if current.question and self._language.has("dialogue.yes_or_place", words):
            there = [ev.Relation(name="right", piece=current.question, chance=1.0)]
            return "unsure" if np.ptp(fits_of(there, self._scene)) else "yes"
        if self._is_known_reply(current, words):
            return "yes" if self._language.has("dialogue.lone_yes", words) else "no"
        corrects = any(relation.chance > 0.5 for relation in relations)
        if current.question and description and not corrects:
            corrects = self._fit(description, current.question) < _FITS_WELL_ENOUGH
        yes = acts["yes"]
        if corrects and not (yes > 0.9 and not description):
            return "no" if current.question or acts["no"] > acts["describe"] else "describe"
        if current.asking and yes > _SURE_OF_A_YES:
            return "yes"
        if description and acts["describe"] > acts["no"]:
            return "describe"
        return "unsure" if current.asking and acts["yes"] > acts["no"] else "no"

    def _relations(self, reading: Reading, words: Phrase, focus: str | None) -> list[ev.Relation]:
        relations = []
        for name in RELATIONS if focus else ():
            chances = reading.chances(name)
            chance = float(chances.max())
            if focus and chance > _LEAST_RELATION:
                span = [
                    word for word, each in zip(words, chances, strict=True) if each > chance / 3
                ]
                steps = self._steps(span, words) if name in DIRECTIONS else None
                chance = round(chance, 2)
                relations.append(ev.Relation(name=name, piece=focus, chance=chance, steps=steps))
        return relations

    def _steps(self, span: Sequence[str], words: Phrase) -> int | None:
        """How far a direction goes: "two to the left" two steps, "further left" any number."""
        numbers = self._language.table("steps")
        said = [int(numbers[word,]) for word in span if (word,) in numbers]
        is_vague = any(self._language.has("dialogue.further", [word]) for word in span)
        counts = [int(numbers[word,]) for word in words if (word,) in numbers]
        if max(said or counts, default=0) > 1:
            return max(said or counts)
        return 1 if said and not is_vague else None

    def _counted_option(self, asked: ev.Asked | None, words: Phrase) -> ev.Option | None:
        """The option that "the first one" or "the latter" means."""
        if asked is None or len(asked.options) < 2:
            return None
        place = self._language.table("options").get(words)
        return None if place is None else asked.options[int(place)]

    def _answer_fits(self, turn: Turn, description: Phrase, evidence: Array) -> Array:
        """What the answer to a question says of each piece, beyond what its words describe."""
        fits = np.ones(len(self._scene.pieces))
        if turn.asked is None or turn.answer is None:
            return fits
        if turn.piece:
            fits[self._scene.index(turn.piece)] = _AFTER_ANSWER[turn.answer]
            return fits
        options = [option_fits(option, self._scene) for option in turn.asked.options]
        if not options:
            return fits
        if turn.answer == "no":
            return np.asarray(_OPTION_REFUSED + (1 - np.sum(options, axis=0)).clip(0))
        if turn.answer == "yes":
            return np.asarray(_OPTION_REFUSED + np.max(options, axis=0))
        support = [float(evidence @ option / option.sum()) for option in options]
        chosen = int(np.argmax(support))
        rivals = [option for index, option in enumerate(options) if index != chosen]
        if description and rivals and support[chosen] > _CLEARLY_CHOSEN * sorted(support)[-2]:
            fits = _OPTION_REFUSED + (1 - np.sum(rivals, axis=0)).clip(0)
        return fits

    def _evidence(self, description: Phrase) -> Array:
        if not spoken(description):
            return np.ones(len(self._scene.pieces))
        return self._resolved(description) + 1e-12

    def _resolve(self, tokens: Phrase) -> Array:
        """The resolver's belief after these tokens. It keeps those that it already has."""
        shared = len(self._given)
        while tokens[:shared] != self._given[:shared]:
            shared -= 1
        for _ in self._given[shared:]:
            self._resolver.revoke()
        for token in tokens[shared:]:
            self._resolver.add(token)
        self._given = tokens
        return np.array(list(self._resolver.belief.values()))


def pending_words(current: Round) -> Phrase:
    """The words that the game has not yet made anything of."""
    return tuple(spoken(step.token.text for step in current.steps[current.understood :]))


def option_fits(option: ev.Option, scene: Scene) -> Array:
    """For each piece, the chance that a player who means it takes this option."""
    fits = np.zeros(len(scene.pieces))
    fits[np.isin(scene.ids, option.borderline)] = 0.5
    fits[np.isin(scene.ids, option.pieces)] = 1.0
    return fits


def _descriptions(current: Round, length: int | None = None) -> list[Phrase]:
    """The describing tokens before the game's first turn and after each, up to `length` steps."""
    steps = current.steps[:length]
    bounds = [0, *(turn.start for turn in current.turns), len(steps)]
    return [_describing_tokens(steps[start:stop]) for start, stop in pairwise(bounds)]


def _describing_tokens(steps: Sequence[Step]) -> Phrase:
    tokens = [step.token.text for step in steps if step.use == "describes"]
    tokens = [token for token in tokens if token not in MARKS]
    first_word = next((index for index, token in enumerate(tokens) if token != PAUSE), len(tokens))
    return tuple(tokens[first_word:])


def _describing(reading: Reading, current: Round) -> list[int]:
    """The places of the describing words. With no piece to relate to, a direction is a place."""
    chances = reading.chances("describes")
    if current.focus is None:
        chances = chances + sum(map(reading.chances, DIRECTIONS))
    return [int(place) for place in np.flatnonzero(chances > _LEAST_DESCRIBING)]
