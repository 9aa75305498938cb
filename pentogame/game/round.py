"""The state of one round, and what each event does to it."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from pentogame.game import events as ev
from pentogame.game.events import RoundEvent
from pentogame.scene.pieces import Scene
from pentogame.words.tokens import MARKS, PAUSE, Speaker, Token, without_outer_pauses

RIGHT_PICK = 1
WRONG_PICK = -2
# A "no" can be misheard, so a declined piece keeps a sliver of belief and can come back.
DECLINED_SHARE = 0.02
HIDDEN_TARGET = ""
"""Stands for the target wherever it must not be known. No log holds it."""

Use = Literal["describes", "replies", "aside", "withdrawn"]
"""What a token was taken for. Only a round that converses has any but the first."""
Belief = tuple[float, ...]
_State = TypeVar("_State")
_DESCRIBING: dict[ev.Partner, Speaker] = {
    "player": "speaker",
    "partner": "listener",
    "computer": "computer",
}


@dataclass(frozen=True, slots=True)
class Seats:
    """Who describes in a round, and who picks. `listener` is a corpus's second person.

    A matcher `partner` is whichever of a study's two people does not describe.
    """

    describer: ev.Partner = "player"
    matcher: Literal["resolver", "wizard", "player", "listener", "partner"] = "resolver"

    @property
    def player_describes(self) -> bool:
        """A person describes, and not the computer."""
        return self.describer != "computer"

    @property
    def player_picks(self) -> bool:
        """From what the computer says."""
        return self.matcher == "player"

    @property
    def two_people(self) -> bool:
        return self.matcher == "partner"

    @property
    def describing(self) -> Speaker:
        """Whose words are the description."""
        return _DESCRIBING[self.describer]

    @property
    def picking(self) -> ev.Person | None:
        """None where a resolver or a wizard picks."""
        if self.matcher in ("resolver", "wizard"):
            return None
        return "listener" if self.describer == "player" else "speaker"


@dataclass(frozen=True, slots=True)
class Step:
    """One token of a round, with the resolver's belief after it."""

    token: Token
    heard_at: float
    belief: Belief | None = None
    by: Speaker = "speaker"
    final: bool = False
    """It can no longer be revoked."""
    use: Use = "describes"


@dataclass(frozen=True, slots=True)
class Turn:
    """A question or a wrong pick, with what the player has made of it so far."""

    start: int
    """How many steps came before it."""
    piece: str | None = None
    asked: ev.Asked | None = None
    """None for a pick."""
    answer: str | None = None
    act: ev.Act | None = None
    """What the player's latest utterance to the game did."""
    relations: tuple[ev.Relation, ...] = ()
    belief: Belief | None = None
    """After an answer by key, which has no step to hold it."""


@dataclass(frozen=True, slots=True)
class DeafSpell:
    """A time in which no words were heard. Its end is infinite while it lasts."""

    cause: Literal["pause", "prompt", "lost", "late"]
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
    trial: ev.Trial | None = None
    stakes: ev.Stakes | None = None
    seats: Seats = Seats()
    converses: bool = False
    """The resolver understands replies, sets other talk aside and asks real questions."""
    adapts: bool = True
    """The resolver uses what it has learnt of the player, and learns from this round."""
    began_hidden: bool = False
    """This is a window's copy, which is told the target only with the result."""
    prior: Belief | None = None
    steps: tuple[Step, ...] = ()
    """Everybody's tokens, in the order in which they were heard."""
    hypothesis: str | None = None
    question: str | None = None
    """The piece that an open "this one?" is about."""
    asking: ev.Asked | None = None
    """The open question, whatever it is about."""
    turns: tuple[Turn, ...] = ()
    understood: int = 0
    """How many of the steps the game has made something of."""
    doubted: bool = False
    """The latest words may have been meant for someone else, or could not be made out."""
    remark: str | None = None
    """What the game has said since the player last spoke, if that was no question."""
    declined: tuple[str, ...] = ()
    questions: int = 0
    picks: tuple[str, ...] = ()
    scripted_pick: str | None = None
    """The wrong piece that a study's script has picked."""
    pending: tuple[ev.WizardActed, ...] = ()
    """The wizard's actions that the participant cannot see yet, the oldest first."""
    shown_action: ev.WizardActed | None = None
    """The wizard's action that the participant saw last, while it can still be undone."""
    outcome: str | None = None
    ended: float | None = None
    paused_for: float = 0.0
    said_all: bool = False
    """The computer has nothing to add to its description."""
    presented: tuple[ev.Presented, ...] = ()
    pointer: tuple[ev.PointerSample, ...] = ()
    responses: tuple[ev.Picked, ...] = ()
    """The picks of a listening trial, with their times."""
    deaf: tuple[DeafSpell, ...] = ()
    """From its start until the next round's, including a spell that began before it."""
    muted: tuple[tuple[float, float], ...] = ()
    """From when to when a voice other than the prompt's was found under a prompt, before the
    result. That speech is in the recording and not in the words. A log whose prompts do not state
    `headphones` was not searched for it, so there only `prompted` shows the risk."""
    matcher_scene: Scene | None = None
    """Where two people each have their own layout. `scene` is then the describer's."""
    messages: tuple[ev.Messaged, ...] = ()
    tentative: str | None = None
    """The piece that the matcher of two people has marked, and not yet picked."""

    @property
    def tokens(self) -> list[str]:
        return [step.token.text for step in self.steps]

    def tokens_of(self, *speakers: Speaker) -> tuple[str, ...]:
        """What these speakers said of the target, without the silence before and after it."""
        describing = (step for step in self.steps if step.use == "describes")
        texts = (step.token.text for step in describing if step.by in speakers)
        return without_outer_pauses([text for text in texts if text not in MARKS])

    @property
    def focus(self) -> str | None:
        """The piece that "it" and "that one" mean: the last one asked about or wrongly picked."""
        return next((turn.piece for turn in reversed(self.turns) if turn.piece), None)

    @property
    def asks_yes_or_no(self) -> bool:
        return bool(self.question or (self.asking and len(self.asking.options) == 1))

    @property
    def time_limit(self) -> float | None:
        terms = self.trial or self.stakes
        return terms.time_limit if terms else None

    @property
    def stimulus(self) -> ev.Stimulus | None:
        """Only a listening trial has one."""
        return self.trial.stimulus if self.trial else None

    @property
    def pairing(self) -> ev.Pairing | None:
        """Only a trial between two people has one."""
        return self.trial.pairing if self.trial else None

    @property
    def is_chat(self) -> bool:
        return self.pairing is not None and self.pairing.chat

    def onset(self, *parts: ev.Presentable) -> float | None:
        """When the first of these parts of a listening trial was really presented."""
        return min((event.at for event in self.presented if event.what in parts), default=None)

    @property
    def description_onset(self) -> float | None:
        return self.onset("sound", "text")

    @property
    def player_tokens(self) -> tuple[str, ...]:
        return self.tokens_of("speaker")

    @property
    def dialogue(self) -> tuple[str, ...]:
        """What people said. Like Shore and Skantze (2018), we resolve and train on both sides."""
        return self.tokens_of("speaker", "listener")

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
    def choices(self) -> tuple[str, ...]:
        """The pieces that a person may pick now: none until the describer has said a word."""
        if self.outcome or not self._awaits_a_persons_pick():
            return ()
        return tuple(piece for piece in self.scene.ids if piece not in self.picks)

    def _awaits_a_persons_pick(self) -> bool:
        if self.is_chat:
            return any(message.by == self.seats.describing for message in self.messages)
        if self.seats.two_people:
            return True  # the matcher hears a word sooner than any recogniser
        described = self.description_onset is not None if self.stimulus else bool(self.steps)
        return self.seats.player_picks and described

    @property
    def selected(self) -> str | None:
        """The piece that the wizard has selected, even if the participant cannot see that yet."""
        if not self.pending:
            return self.question
        last = self.pending[-1]
        return last.piece if last.action == "select" else None

    @property
    def undoable(self) -> ev.WizardActed | None:
        return self.pending[-1] if self.pending else self.shown_action

    @property
    def ruled_out(self) -> tuple[str, ...]:
        return tuple(piece for piece in self.picks if piece != self.target)

    @property
    def score(self) -> int:
        return sum(RIGHT_PICK if piece == self.target else WRONG_PICK for piece in self.picks)

    @property
    def belief(self) -> Belief:
        """Each piece's share as the board shows it: the resolver's, less what was rejected."""
        ids = self.scene.ids
        ruled_out = self.ruled_out
        latest = self.steps[-1].belief if self.steps else self.prior
        if self.turns and self.turns[-1].start == len(self.steps):
            latest = self.turns[-1].belief or latest
        shares = [
            0.0 if id in ruled_out else (share + 1e-12) * DECLINED_SHARE ** self.declined.count(id)
            for id, share in zip(ids, latest or (1.0,) * len(ids), strict=True)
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
        return None if self.ended is None else self.elapsed(self.ended)

    def elapsed(self, now: float) -> float:
        return now - self.started - self.paused_for


def advance_round(current: Round, event: RoundEvent) -> Round:
    """The round after one more event. Raises ValueError for one that cannot happen here."""
    match event:
        case ev.TokenAdded():
            if (event.by == "computer") == current.seats.player_describes:
                raise ValueError(f"its word is by the {event.by}, who does not describe here")
            step = Step(event.token, event.t, by=event.by, use=_use_of_next(current, event.token))
            return changed(current, steps=(*current.steps, step), said_all=False)
        case ev.TokenRevoked():
            return changed(current, steps=_revoked(current.steps, event.by))
        case ev.TokensCommitted():
            return changed(current, steps=_committed(current.steps, event))
        case ev.BeliefChanged():
            return _with_belief(current, event.probabilities)
        case ev.SaidAll():
            return replace(current, said_all=True)
        case ev.Presented():
            return replace(current, presented=(*current.presented, event))
        case ev.PointerMoved():
            return changed(current, pointer=current.pointer + event.samples)
        case ev.Messaged():
            return replace(current, messages=(*current.messages, event))
        case ev.Selected():
            check_piece(current.scene, event.piece)
            return replace(current, tentative=event.piece)
        case ev.HypothesisChanged():
            check_piece(current.scene, event.piece)
            return replace(current, hypothesis=event.piece)
        case ev.Understood():
            return _understood(current, event)
        case ev.Asked():
            return _asked(_shown(current), event)
        case ev.Remarked():
            return replace(current, remark=event.text)
        case ev.Answered():
            return _answered(_shown(current), event)
        case ev.Picked():
            return _picked(current, event)
        case ev.RoundEnded():
            return _ended(current, event)
        case ev.WizardActed():
            check_piece(current.scene, event.piece)
            earlier = () if event.action == "skip" else current.pending
            return replace(current, pending=(*earlier, event))
        case ev.Undone() if event.shown:
            return replace(_without_effect(current, event.action), shown_action=None)
        case ev.Undone():
            return replace(current, pending=current.pending[:-1])
    return current


def open_steps(steps: tuple[Step, ...], by: Speaker | None) -> list[int]:
    """The places of this speaker's tokens that are not final; with None, of everybody's."""
    return [index for index, step in enumerate(steps) if not step.final and by in (None, step.by)]


def _revoked(steps: tuple[Step, ...], by: Speaker | None) -> tuple[Step, ...]:
    places = open_steps(steps, by)
    if not places:
        raise ValueError("it revokes a token, but none is open")
    # The beliefs after another speaker's later tokens rested on the revoked one.
    later = (replace(step, belief=None) for step in steps[places[-1] + 1 :])
    return (*steps[: places[-1]], *later)


def _committed(steps: tuple[Step, ...], event: ev.TokensCommitted) -> tuple[Step, ...]:
    places = open_steps(steps, event.by)[: len(event.tokens)]
    if [steps[index].token.text for index in places] != [token.text for token in event.tokens]:
        raise ValueError("it commits other tokens than the open ones")
    committed = list(steps)
    for index, token in zip(places, event.tokens, strict=True):
        step = steps[index]
        committed[index] = Step(token, step.heard_at, step.belief, step.by, True, step.use)
    return tuple(committed)


def _with_belief(current: Round, belief: Belief) -> Round:
    if len(belief) != len(current.scene.pieces):
        raise ValueError("its belief does not have one number for each piece")
    if current.converses and current.turns and current.turns[-1].start == len(current.steps):
        return replace(
            current, turns=(*current.turns[:-1], replace(current.turns[-1], belief=belief))
        )
    if not current.steps:
        return replace(current, prior=belief)
    last = current.steps[-1]
    believed = Step(last.token, last.heard_at, belief, last.by, last.final, last.use)
    return changed(current, steps=(*current.steps[:-1], believed))


def _use_of_next(current: Round, token: Token) -> Use:
    """A pause goes with the word before it. A word describes until it is understood otherwise."""
    return current.steps[-1].use if token.text == PAUSE and current.steps else "describes"


def _understood(current: Round, event: ev.Understood) -> Round:
    earlier = current.steps[: current.understood]
    turns = current.turns
    if event.restart:
        earlier = tuple(
            replace(step, use="withdrawn") if step.use == "describes" else step for step in earlier
        )
        turns = tuple(Turn(turn.start, turn.piece) for turn in turns)
    for relation in event.relations:
        check_piece(current.scene, relation.piece)
    if turns and event.act not in ("aside", "help"):
        relations = turns[-1].relations + event.relations
        turns = (*turns[:-1], replace(turns[-1], act=event.act, relations=relations))
    latest = _with_uses(current.steps[current.understood :], event)
    if event.act == "aside":
        belief = earlier[-1].belief if earlier else current.prior
        latest = tuple(replace(step, belief=belief) for step in latest)
    steps = earlier + latest
    doubted = event.doubtful or (current.doubted and event.act == "aside")
    return replace(
        current, steps=steps, understood=len(steps), turns=turns, doubted=doubted, remark=None
    )


def _with_uses(steps: tuple[Step, ...], event: ev.Understood) -> tuple[Step, ...]:
    other_use: Use = "aside" if event.act == "aside" else "replies"
    uses: list[Use] = [other_use] * len(event.words)
    for place in event.describing:
        if not 0 <= place < len(uses):
            raise ValueError("it points at a word that it does not hold")
        uses[place] = "describes"
    places = [place for place, step in enumerate(steps) if step.token.text != PAUSE]
    words = tuple(steps[place].token.text for place in places)
    if words != event.words:  # the transcript has been corrected since
        logged = dict(zip(event.words, uses, strict=True))
        uses = [logged.get(word, "describes" if event.describing else other_use) for word in words]
    marked = list(steps)
    for place, use in zip(places, uses, strict=True):
        marked[place] = replace(steps[place], use=use)
    return tuple(marked)


def _asked(current: Round, event: ev.Asked) -> Round:
    for option in event.options:
        for piece in option.pieces + option.borderline:
            check_piece(current.scene, piece)
    check_piece(current.scene, event.piece)
    return replace(
        current,
        question=event.piece,
        asking=event,
        questions=current.questions + 1,
        turns=(*current.turns, Turn(len(current.steps), event.piece, event)),
        remark=None,
    )


def _answered(current: Round, event: ev.Answered) -> Round:
    refused = (current.question,) if event.answer == "no" and current.question else ()
    turns = current.turns
    if turns and current.asking:
        turns = (*turns[:-1], replace(turns[-1], answer=event.answer))
    return replace(
        current,
        question=None,
        asking=None,
        declined=current.declined + refused,
        doubted=False,
        turns=turns,
        remark=None,
    )


def _shown(current: Round) -> Round:
    """The wizard's oldest pending action has reached the participant's screen."""
    if not current.pending:
        return current
    return replace(current, pending=current.pending[1:], shown_action=current.pending[0])


def _picked(current: Round, event: ev.Picked) -> Round:
    check_piece(current.scene, event.piece)
    if event.by == "script":
        current = replace(current, pending=(), shown_action=None, scripted_pick=event.piece)
    if event.at is not None:
        current = replace(current, responses=(*current.responses, event))
    return replace(
        _shown(current),
        picks=(*current.picks, event.piece),
        tentative=None,
        question=None,
        asking=None,
        turns=(*current.turns, Turn(len(current.steps), event.piece)),
        remark=None,
    )


def _ended(current: Round, event: ev.RoundEnded) -> Round:
    if event.outcome == "skipped":
        current = _shown(current)
    elif event.outcome != "found":
        current = replace(current, shown_action=None)
    return replace(
        current,
        target=event.target or current.target,
        outcome=event.outcome,
        ended=event.t,
        question=None,
        asking=None,
        pending=(),
    )


def _without_effect(current: Round, action: ev.Action) -> Round:
    target = HIDDEN_TARGET if current.began_hidden else current.target
    reopened = replace(current, target=target, outcome=None, ended=None)
    match action:
        case "select":
            return replace(current, question=None, asking=None)
        case "retry" if current.declined:
            return replace(current, question=current.declined[-1], declined=current.declined[:-1])
        case "confirm":
            return replace(reopened, picks=current.picks[:-1])
        case "skip":
            return reopened
    raise ValueError(f"it undoes a {action} that did not happen")


def check_piece(scene: Scene, piece_id: str | None) -> None:
    if piece_id is not None and piece_id not in scene.ids:
        raise ValueError(f"the scene has no piece {piece_id!r}")


def changed(old: _State, **changes: object) -> _State:
    """`replace` for what happens at every word, at a fraction of its cost."""
    new = object.__new__(type(old))
    new.__dict__.update(old.__dict__, **changes)
    return new
