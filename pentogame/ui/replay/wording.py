"""How replay puts times, sessions and moments into words."""

from datetime import datetime

from pentogame.game.events import SessionStarted
from pentogame.game.state import GameState
from pentogame.session.replay.tracks import Word
from pentogame.words.tokens import PAUSE


def clock_text(seconds: float, *, tenths: bool = False) -> str:
    whole, tenth = divmod(int(seconds * 10 + 1e-6), 10)
    hours, minutes = divmod(whole // 60, 60)
    text = f"{hours}:{minutes:02}:{whole % 60:02}" if hours else f"{minutes}:{whole % 60:02}"
    return f"{text}.{tenth}" if tenths else text


def count_text(count: int, noun: str) -> str:
    plural = "" if count == 1 else "s"
    return f"{count:,} {noun}{plural}"


def date_text(header: SessionStarted) -> str:
    try:
        return f"{datetime.fromisoformat(header.started or ''):%Y-%m-%d %H:%M}"
    except ValueError:
        return header.started or ""


def kind_text(header: SessionStarted) -> str:
    if header.kind == "study":
        return f"Study {header.study.name}" if header.study else "Study"
    if header.kind == "corpus":
        return f"Corpus {header.corpus or ''}".strip()
    return f"Game, {header.board}" if header.board else "Game"


def people_text(header: SessionStarted) -> str:
    return " and ".join(filter(None, map(header.id_of, header.people)))


def word_tip(word: Word) -> str:
    token = word.token
    parts = ["A pause" if token.text == PAUSE else f"“{token.text}”"]
    if token.start is not None and token.end is not None:
        about = "about " if token.estimated else ""
        parts.append(f"{about}{token.start:.2f} to {token.end:.2f} s")
    if word.by == "listener":
        parts.append("said by the second person")
    if word.by == "computer":
        parts.append("by the computer")
    if word.revoked:
        parts.append("taken back")
    return ", ".join(parts)


def status_text(state: GameState) -> tuple[str, str]:
    """What is going on, and the tone to show it in."""
    played = state.round
    study = state.study
    if state.paused:
        return f"Paused ({state.paused.reason})", "warn"
    if study.stage and study.stage != "trials":
        return study.stage.replace("-", " ").capitalize(), ""
    if played is None:
        return "Before the first round", ""
    if played.outcome:
        return played.outcome.capitalize(), "good" if played.outcome == "found" else "warn"
    if played.target in played.picks:
        return "Picked the target", "good"
    if played.asking and played.asking.text:
        return f"“{played.asking.text}”", "accent"
    if played.question:
        return "“This one?”", "accent"
    if played.remark:
        return f"“{played.remark}”", ""
    if not played.seats.player_describes:
        return "The computer describes", "bad" if played.ruled_out else ""
    if played.ruled_out:
        return "After a wrong pick", "bad"
    if played.seats.two_people and state.session:
        return f"{state.session.id_of(played.seats.describing)} describes", ""
    return "Describing", ""
