"""What the game says in a challenge: what a round earned, what it cost, and what is new."""

from pentogame.game.challenge import (
    FINDS_PER_LEVEL,
    LIVES,
    POINTS_FOR_A_NAME,
    Award,
    Change,
    Run,
    what_changed,
)
from pentogame.game.round import Round
from pentogame.game.state import GameState

Wording = tuple[str, str, str]
"""A title, a detail and a tone."""

_ADVICE: dict[Change, str] = {
    "more pieces": "More to tell apart, and less time for it.",
    "fewer colours": "Colour tells less now.",
    "one colour": "Only shape and place are left.",
    "twins": "Each piece has a double. Say which one you mean.",
    "triplets": "Three of each. Say where yours is.",
    "less time": "A new board, and a faster clock.",
}


def challenge_message(state: GameState) -> Wording | None:
    """None where a challenge has no more to say than any game does."""
    current = state.round
    if not current or not current.stakes or state.paused or current.outcome == "interrupted":
        return None
    run = Run.of(state)
    if current.outcome == "found":
        title = f"+{run.awards[-1].points:,}"
        if run.level > current.stakes.level:
            title += f" · Level {current.stakes.level} cleared"
        return title, _reasons_for(run.awards[-1]), "good"
    if current.outcome:
        title = "Out of time" if current.outcome == "timeout" else "Skipped"
        left = {0: "That was your last life.", 1: "One life left."}
        return title, left.get(run.lives, f"{run.lives} lives left."), "bad"
    if current.turns or current.understood or current.remark:
        return None
    return _opening(current, state.earlier[-1] if state.earlier else None)


def _reasons_for(award: Award) -> str:
    reasons = [f"Found {award.for_finding}"]
    if award.for_brevity:
        reasons.append(f"short {award.for_brevity}")
    if award.for_speed:
        reasons.append(f"quick {award.for_speed}")
    if award.name:
        reasons.append(f"“{award.name}” {POINTS_FOR_A_NAME}")
    if award.multiplier > 1:
        reasons.append(f"streak ×{award.multiplier}")
    return " · ".join(reasons)


def _opening(current: Round, last: Round | None) -> Wording | None:
    assert current.stakes
    if not last or not last.stakes:
        rules = f"{FINDS_PER_LEVEL} finds clear a level. You have {LIVES} lives."
        return "Describe the target in time", rules, "accent"
    if current.stakes.level > last.stakes.level:
        change = what_changed(last.scene, current.scene)
        return f"Level {current.stakes.level}: {change}", _ADVICE[change], "accent"
    if current.stakes.names:
        name = current.stakes.names[-1]
        return "Describe the target", f"Your name “{name}” earns {POINTS_FOR_A_NAME} more.", ""
    return "Describe the target", "Be brief, or coin a name for it: that pays next time.", ""
