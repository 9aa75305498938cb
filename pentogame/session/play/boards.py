"""The boards on which a model can play."""

from pathlib import Path

from pentogame.errors import InputError
from pentogame.resolve.manifest import read_manifest
from pentogame.scene.boards import BOARDS, Board
from pentogame.scene.figures import FIGURES_BOARD, Figures, figures_in


def model_boards(
    model: Path | None, pictures: Figures | None = None
) -> tuple[dict[str, Board], Figures | None]:
    """By name, with the model's own figures first. With no model, the shipped models' boards.

    The player's own `pictures` come before those.
    """
    if model is None and pictures:
        return {FIGURES_BOARD: pictures.board(), **BOARDS}, pictures
    if model is None:
        return dict(BOARDS), None
    manifest = read_manifest(model)
    boards = {name: board for name, board in BOARDS.items() if board.family in manifest.families}
    if known := manifest.figures:
        figures = figures_in(model)
        if not figures or figures.family != known.family or set(known.names) - {*figures.names}:
            raise InputError(
                f"{model / 'figures'}: the figures that the model was trained on are missing or "
                "changed. Copy them from one of its sessions, or train it again."
            )
        return {FIGURES_BOARD: figures.board(known.count, known.names), **boards}, figures
    if not boards:
        raise InputError(
            f"{model}: it knows only {' and '.join(manifest.families)} pieces, and holds no "
            "figures to draw them with"
        )
    return boards, None
