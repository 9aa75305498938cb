"""One of the built-in resolvers, and how it is to be trained, used and judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pentogame.errors import InputError
from pentogame.evaluate.parallel import Progress, no_progress
from pentogame.evaluate.results import Result
from pentogame.evaluate.runs import Fold, run_folds
from pentogame.resolve.base import Resolver
from pentogame.resolve.bayes.model import BayesModel
from pentogame.resolve.deciders import PAPER_THRESHOLD
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model
from pentogame.resolve.registry import model_class
from pentogame.scene.pieces import Piece, Scene


@dataclass(frozen=True)
class Settings:
    resolver: str
    language: str
    adapt: bool = True
    weight: bool = True
    hesitations: bool = True
    shape_only: bool = False
    """The 2009 paper's task: the referents are the shapes, not the pieces on a board."""
    prior: Mapping[str, float] = field(default_factory=dict)
    """Weights by shape, for `bayes`."""
    decider: str = "max"
    threshold: float = PAPER_THRESHOLD
    interleave: int | None = None
    words: str = "raw"
    """`corrected` if any session's corrected words stood in for its raw ones."""

    def fit(self, examples: Sequence[Example]) -> Model:
        kind = model_class(self.resolver)
        fit = partial(BayesModel.fit, shape_only=True) if self.shape_only else kind.fit
        return fit(examples, self.language, hesitations=self.hesitations)

    def make_resolver(self, model: Model) -> Resolver[Any]:
        if isinstance(model, BayesModel):
            return model.resolver(prior=self.prior)
        return model.resolver(adapt=self.adapt, weight=self.weight)

    def run(
        self, folds: Sequence[Fold], *, jobs: int | None = None, progress: Progress = no_progress
    ) -> list[Result]:
        if self.shape_only:
            folds = _among_shapes(folds)
        if self.prior:
            _check_prior(self.prior, folds)
        return run_folds(folds, self.fit, [self.make_resolver], jobs=jobs, progress=progress)[0]


def _among_shapes(folds: Sequence[Fold]) -> list[Fold]:
    """Move every round to a scene that has one piece of each shape found on any board."""
    boards = [example.scene for part in folds[0] for example in part]
    shapes: dict[str, set[str]] = {}
    for board in boards:
        shapes.setdefault(board.family, set()).update(piece.shape for piece in board.pieces)
    scenes = {}
    for family, names in shapes.items():
        pieces = tuple(Piece(name, name, "#808080", 0.5, 0.5) for name in sorted(names))
        scenes[family] = Scene(family, pieces, placed=False)

    def recast(example: Example) -> Example:
        scene = scenes[example.scene.family]
        shape = example.scene.piece(example.target).shape
        return replace(example, scene=scene, target=shape, landmark=None)

    return [Fold(list(map(recast, fold.training)), list(map(recast, fold.test))) for fold in folds]


def _check_prior(prior: Mapping[str, float], folds: Sequence[Fold]) -> None:
    scenes = (example.scene for fold in folds for example in fold.test)
    boards = {frozenset(piece.shape for piece in scene.pieces) for scene in scenes}
    shapes = frozenset[str]().union(*boards)
    if unknown := prior.keys() - shapes:
        raise InputError(
            f"--prior: no tested piece has the shape {min(unknown)!r}; "
            f"there are {', '.join(sorted(shapes))}"
        )
    if any(not any(prior.get(shape, 1) for shape in board) for board in boards):
        raise InputError("--prior: its weights of 0 rule out every piece of a board")
