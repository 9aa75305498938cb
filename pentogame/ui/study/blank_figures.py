"""Warns of a study's figures that come out blank, which only drawing them can show."""

from pentogame.study.design import Study
from pentogame.ui.widgets.board.figures import blank_figures

_MOST_NAMED = 5


def blank_figures_caution(study: Study) -> str | None:
    blank = blank_figures(study.read_figures()) if study.figures else []
    if not blank:
        return None
    files = ", ".join(f"{name}.svg" for name in blank[:_MOST_NAMED])
    more = f" and {len(blank) - _MOST_NAMED} more" if len(blank) > _MOST_NAMED else ""
    return (
        f"nothing can be drawn from {files}{more}, so participants would see a file name in "
        "place of a figure. Save each as plain SVG with visible shapes, or remove it."
    )
