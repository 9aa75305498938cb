from contextlib import ExitStack, closing

import pytest

from pentogame.errors import InputError
from pentogame.session.study import opening
from tests.support.hosted import Hosted


@pytest.fixture
def hosting(monkeypatch):
    """Hosts a study on loopback. It loads no recogniser, since no words are spoken."""

    def no_engine(*_):
        raise InputError("There is none.")

    monkeypatch.setattr(opening, "choose_engine", no_engine)
    with ExitStack() as stack:
        yield lambda study: stack.enter_context(closing(Hosted(study)))
