"""A finished round, as resolvers learn from it."""

from dataclasses import KW_ONLY, dataclass

from pentogame.scene.pieces import Scene


@dataclass(frozen=True, slots=True)
class Example:
    """What was said about a scene, and which piece was meant."""

    scene: Scene
    tokens: tuple[str, ...]
    """Lower-case words, and `<sil>` for each 333 ms of a pause."""
    target: str
    _: KW_ONLY
    speaker: str = ""
    landmark: str | None = None
    """The piece that the speaker steered by, where a corpus notes it."""
    worth: float = 1.0
    """How much the round counts in fitting the weights of `default`."""

    def __post_init__(self) -> None:
        if isinstance(self.tokens, str):
            raise TypeError("the tokens are a sequence of words; split the text first")
        object.__setattr__(self, "tokens", tuple(self.tokens))
        if not 0 < self.worth <= 1:
            raise ValueError(f"a round's worth is above 0 and at most 1, not {self.worth}")
        if self.target not in self.scene.ids:
            raise ValueError(f"the target {self.target!r} is not among the pieces")
