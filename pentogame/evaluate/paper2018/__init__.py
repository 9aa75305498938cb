"""The experiments of Shore and Skantze (2018), on any sessions."""

from pentogame.evaluate.paper2018.analysis import analyse

__all__ = ["analyse"]
