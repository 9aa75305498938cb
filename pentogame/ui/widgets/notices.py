"""Takes a notice down once it has stopped being true."""

from pentogame.game.state import GameState
from pentogame.ui.widgets.parts import Banner
from pentogame.words.tokens import Speaker, spoken


def withdraw_silence_warning(banner: Banner, before: GameState, state: GameState) -> None:
    """Hide the warning of silence when a new word shows that the microphone works."""
    notice = state.notice
    if not notice or notice.kind != "digital-silence" or banner.message.text() != notice.message:
        return
    second = state.session.second_speaker if state.session else None
    whose: Speaker = "listener" if notice.message.startswith(f"{second}: ") else "speaker"
    if _words_heard(state, whose) > _words_heard(before, whose):
        banner.hide()


def _words_heard(state: GameState, by: Speaker) -> int:
    steps = state.round.steps if state.round else ()
    return len(spoken(step.token.text for step in steps if step.by == by))
