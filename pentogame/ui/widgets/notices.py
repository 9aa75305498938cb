"""Takes a notice down once it has stopped being true."""

from pentogame.game.state import GameState
from pentogame.ui.widgets.parts import Banner
from pentogame.words.tokens import spoken


def withdraw_silence_warning(banner: Banner, before: GameState, state: GameState) -> None:
    """Hide the warning of silence when a new word shows that the microphone works."""
    notice = state.notice
    if not notice or notice.kind != "digital-silence" or banner.message.text() != notice.message:
        return
    if _words_heard(state) > _words_heard(before):
        banner.hide()


def _words_heard(state: GameState) -> int:
    steps = state.round.steps if state.round else ()
    return len(spoken(step.token.text for step in steps if step.by == "speaker"))
