"""What a game's next round is, and whether it has one: in an ordinary game, and in a challenge."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

from pentogame.game import events as ev
from pentogame.game.challenge import Run
from pentogame.game.levels import deal_level, time_limit
from pentogame.game.state import GameState
from pentogame.game.targets import swapped_target_order, target_order
from pentogame.scene.boards import Board
from pentogame.session.protocol import LearntWord


class Dealer(Protocol):
    def next_round(self, state: GameState, learnt: Sequence[LearntWord]) -> ev.RoundStarted: ...

    def is_over(self, state: GameState) -> bool:
        """Whether the round that has just ended was the last."""

    def forget(self, word: str | None) -> None:
        """The player has had the game forget this word, or all."""


def dealer_for(header: ev.SessionStarted, board: Board) -> Dealer:
    return _ChallengeDealer(header, board) if header.challenge else _OrdinaryDealer(header, board)


class _OrdinaryDealer:
    """Deals the planned number of rounds on one board, where a found piece moves."""

    def __init__(self, header: ev.SessionStarted, board: Board) -> None:
        assert header.rounds
        self._planned_rounds = header.rounds
        self._swaps_roles = header.swap_roles
        self._board = board
        # Targets draw on a generator of their own, so that skipping does not change their order.
        self._moves = Random(header.seed)
        self._scene = board.deal(self._moves)
        order = swapped_target_order if self._swaps_roles else target_order
        self._targets = order(self._scene.ids, Random(f"targets {header.seed}"))

    def next_round(self, state: GameState, learnt: Sequence[LearntWord]) -> ev.RoundStarted:
        last = state.round
        if last and last.outcome == "found":
            self._scene = self._board.move(self._scene, last.target, self._moves)
        number = len(state.rounds) + 1
        describer: ev.Partner = "computer" if self._swaps_roles and number % 2 == 0 else "player"
        target = next(self._targets)
        return ev.RoundStarted(round=number, scene=self._scene, target=target, describer=describer)

    def is_over(self, state: GameState) -> bool:
        return len(state.rounds) >= self._planned_rounds

    def forget(self, word: str | None) -> None:
        pass


class _ChallengeDealer:
    """Deals level after level, until the lives run out."""

    def __init__(self, header: ev.SessionStarted, board: Board) -> None:
        self._board = board
        self._seed = header.seed
        self._level = deal_level(board, header.seed, 1)
        self._shapes_named: dict[str, str] = {}
        """By word. A name stays one when twins keep it from finding a piece alone."""

    def next_round(self, state: GameState, learnt: Sequence[LearntWord]) -> ev.RoundStarted:
        number = Run.of(state).level
        new_board = number != self._level.number or not state.round
        if number != self._level.number:
            self._level = deal_level(self._board, self._seed, number)
        scene = self._level.scene
        target = next(self._level.targets)
        self._shapes_named.update({name.word: name.piece.shape for name in learnt})
        shape = scene.piece(target).shape
        typed = state.input is not None and state.input.source == "typed"
        stakes = ev.Stakes(
            level=number,
            time_limit=time_limit(number, typed=typed, new_board=new_board),
            names=tuple(word for word, named in self._shapes_named.items() if named == shape),
        )
        return ev.RoundStarted(
            round=len(state.rounds) + 1, scene=scene, target=target, stakes=stakes
        )

    def is_over(self, state: GameState) -> bool:
        return Run.of(state).lives == 0

    def forget(self, word: str | None) -> None:
        if word:
            self._shapes_named.pop(word, None)
        else:
            self._shapes_named.clear()
