"""How both windows keep up with a session."""

from pentogame.session.study.wire import Mirror

REFRESH_MS = 20


def catch_up(mirror: Mirror) -> bool:
    """Whether the session is open. Until then, a resumed one has only its past to show."""
    seen = -1
    while seen != len(mirror.events):
        seen = len(mirror.events)
        mirror.refresh()
    return mirror.gauges.disk_bytes is not None
