"""The state of one round, and what each event does to it."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from pentogame.game import events as ev
from pentogame.game import study_events as se
from pentogame.game.event_base import RoundEvent
from pentogame.scene.pieces import Scene
from pentogame.words.tokens import Token, without_outer_pauses

RIGHT_PICK = 1
WRONG_PICK = -2
# A "no" can be misheard, so a declined piece keeps a sliver of belief and can come back.
DECLINED_SHARE = 0.02

Belief = tuple[float, ...]
_State = TypeVar("_State")


@dataclass(frozen=True, slots=True)
class Step:
    """One token of the hypothesis, with the resolver's belief after it."""

    token: Token
    heard_at: float
    belief: Belief | None = None
    by: ev.Speaker = "speaker"


@dataclass(frozen=True, slots=True)
class DeafSpell:
    """A time in which no words were heard. Its end is infinite while it lasts."""

    cause: Literal["pause", "prompt", "lost"]
    start: float
    end: float = math.inf


@dataclass(frozen=True)
class Round:
    number: int
    scene: Scene
    target: str
    started: float
    landmark: str | None = None
    label: str | None = None
    trial: se.Trial | None = None
    describer: ev.Partner = "player"
    prior: Belief | None = None
    steps: tuple[Step, ...] = ()
    committed: int = 0
    """How many of the steps are final."""
    hypothesis: str | None = None
    question: str | None = None
    """The piece that an open "this one?" is about."""
    declined: tuple[str, ...] = ()
    questions: int = 0
    picks: tuple[str, ...] = ()
    outcome: str | None = None
    ended: float | None = None
    paused_for: float = 0.0
    said_all: bool = False
    """The computer has nothing to add to its description."""
    deaf: tuple[DeafSpell, ...] = ()
    """From its start until the next round's, including a spell that began before it."""
    muted: tuple[tuple[float, float], ...] = ()
    """From when to when a voice other than the prompt's was found under a prompt, before the
    result. That speech is in the recording and not in the words. A log whose prompts do not state
    `headphones` was not searched for it, so there only `prompted` shows the risk."""

    @property
    def prompted(self) -> tuple[tuple[float, float], ...]:
        """From when to when a prompt kept the recogniser deaf, between its start and its result.

        An end is infinite only where a crash cut the round off under a prompt.
        """
        ended = math.inf if self.ended is None else self.ended
        return tuple(
            (max(spell.start, self.started), min(spell.end, ended))
            for spell in self.deaf
            if spell.cause == "prompt" and spell.start < ended
        )

    @property
    def tokens(self) -> list[str]:
        return [step.token.text for step in self.steps]

    @property
    def computer_describes(self) -> bool:
        return self.describer == "computer"

    @property
    def player_tokens(self) -> tuple[str, ...]:
        """All that may count as the player's language, without the silence around it."""
        return () if self.computer_describes else without_outer_pauses(self.tokens)

    @property
    def choices(self) -> tuple[str, ...]:
        """The pieces that the player may pick now: none until the computer has said a word."""
        if not self.computer_describes or not self.steps or self.outcome:
            return ()
        return tuple(piece for piece in self.scene.ids if piece not in self.picks)

    @property
    def ruled_out(self) -> tuple[str, ...]:
        return tuple(piece for piece in self.picks if piece != self.target)

    @property
    def score(self) -> int:
        return sum(RIGHT_PICK if piece == self.target else WRONG_PICK for piece in self.picks)

    @property
    def belief(self) -> Belief:
        """Each piece's share as the board shows it: the resolver's, less what was rejected."""
        ids, ruled_out = self.scene.ids, self.ruled_out
        latest = (self.steps[-1].belief if self.steps else self.prior) or (1.0,) * len(ids)
        shares = [
            0.0 if id in ruled_out else (share + 1e-12) * DECLINED_SHARE ** self.declined.count(id)
            for id, share in zip(ids, latest, strict=True)
        ]
        total = sum(shares) or 1.0
        return tuple(share / total for share in shares)

    @property
    def first_try(self) -> bool:
        """Found with no wrong pick and no rejected question."""
        return self.outcome == "found" and not self.ruled_out and not self.declined

    @property
    def seconds(self) -> float | None:
        """From the start of the round to its end, without the time that the game was paused."""
        return None if self.ended is None else self.ended - self.started - self.paused_for


def advance_round(current: Round, event: RoundEvent) -> Round:
    steps, done = current.steps, current.committed
    match event:
        case ev.TokenAdded():
            if (event.by == "computer") != current.computer_describes:
                raise ValueError(f"its word is by the {event.by}, who does not describe here")
            added = (*steps, Step(event.token, event.t, by=event.by))
            return changed(current, steps=added, said_all=False)
        case ev.SaidAll():
            return replace(current, said_all=True)
        case ev.TokenRevoked():
            if len(steps) <= done:
                raise ValueError("it revokes a token, but none is open")
            return changed(current, steps=steps[:-1])
        case ev.TokensCommitted():
            stop = done + len(event.tokens)
            if [s.token.text for s in steps[done:stop]] != [token.text for token in event.tokens]:
                raise ValueError("it commits other tokens than the open ones")
            pairs = zip(steps[done:stop], event.tokens, strict=True)
            timed = (Step(token, step.heard_at, step.belief, step.by) for step, token in pairs)
            return changed(current, steps=(*steps[:done], *timed, *steps[stop:]), committed=stop)
        case ev.BeliefChanged():
            if len(event.probabilities) != len(current.scene.pieces):
                raise ValueError("its belief does not have one number for each piece")
            if not steps:
                return replace(current, prior=event.probabilities)
            last = Step(steps[-1].token, steps[-1].heard_at, event.probabilities, steps[-1].by)
            return changed(current, steps=(*steps[:-1], last))
        case ev.HypothesisChanged():
            check_piece(current.scene, event.piece)
            return replace(current, hypothesis=event.piece)
        case ev.Asked():
            check_piece(current.scene, event.piece)
            return replace(current, question=event.piece, questions=current.questions + 1)
        case ev.Answered():
            refused = (current.question,) if event.answer == "no" and current.question else ()
            return replace(current, question=None, declined=current.declined + refused)
        case ev.Picked():
            check_piece(current.scene, event.piece)
            return replace(current, picks=(*current.picks, event.piece), question=None)
        case ev.RoundEnded():
            return replace(current, outcome=event.outcome, ended=event.t, question=None)
        case se.WizardActed():
            check_piece(current.scene, event.piece)
        case se.Undone() if event.shown:
            return _undone(current, event.action)
    return current


def _undone(current: Round, action: se.Action) -> Round:
    match action:
        case "select":
            return replace(current, question=None)
        case "retry" if current.declined:
            return replace(current, question=current.declined[-1], declined=current.declined[:-1])
        case "confirm":
            return replace(current, picks=current.picks[:-1], outcome=None, ended=None)
        case "skip":
            return replace(current, outcome=None, ended=None)
    raise ValueError(f"it undoes a {action} that did not happen")


def check_piece(scene: Scene, piece_id: str | None) -> None:
    if piece_id is not None and piece_id not in scene.ids:
        raise ValueError(f"the scene has no piece {piece_id!r}")


def changed(old: _State, **changes: object) -> _State:
    """`replace` for what happens at every word, at a fraction of its cost."""
    new = object.__new__(type(old))
    new.__dict__.update(old.__dict__, **changes)
    return new
