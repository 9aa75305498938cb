"""What the game says to the player at each moment. Words to be spoken are in its language."""

from dataclasses import dataclass, replace

from pentogame.game.round import RIGHT_PICK, WRONG_PICK, Round
from pentogame.game.state import GameState


@dataclass(frozen=True)
class Phrases:
    question: str
    yes: str
    no: str
    skip: str
    pause: str
    resume: str
    understood: bool = True
    """False in a language whose words for these the game does not know."""


_PHRASES = {
    "en": Phrases("This one?", "yes", "no", "skip", "pause", "continue"),
    "de": Phrases("Dieses hier?", "ja", "nein", "überspringen", "Pause", "weiter"),
}


def phrases_in(language: str) -> Phrases:
    return _PHRASES.get(language, replace(_PHRASES["en"], understood=False))


@dataclass(frozen=True)
class Prompt:
    title: str
    detail: str = ""
    tone: str = ""


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−")


def prompt_for(state: GameState, phrases: Phrases) -> Prompt:
    source = state.input.source if state.input else "mic"
    if state.round is None:
        return Prompt("Getting ready…", "Loading the models.")
    if state.paused and state.paused.reason == "microphone":
        return Prompt("The microphone is gone", "The game goes on as soon as it is back.", "warn")
    if state.paused:
        spoken = source == "mic" and phrases.understood
        how = f"Say “{phrases.resume}”, or press Space." if spoken else "Press Space."
        return Prompt("Paused", f"The clock has stopped. {how}")
    if state.round.seats.player_picks and state.round.outcome != "found":
        return _picking_prompt(state.round)
    swapping = bool(state.session and state.session.swap_roles)
    return _round_prompt(state.round, phrases, source, swapping)


def _picking_prompt(round: Round) -> Prompt:
    if round.outcome:
        title = "Skipped" if round.outcome == "skipped" else "Round over"
        return Prompt(title, "The computer meant the marked piece.")
    if round.said_all:
        return Prompt("That is all it can say", "Pick a piece, or skip this round.", "warn")
    if round.ruled_out:
        points = signed(WRONG_PICK * len(round.ruled_out))
        return Prompt(
            "That was the wrong piece", f"{points} points. Read on, and pick again.", "bad"
        )
    return Prompt(
        "The computer’s turn", "Click its piece, or use the arrow keys and Enter.", "accent"
    )


def _round_prompt(round: Round, phrases: Phrases, source: str, swapping: bool) -> Prompt:
    typed = source == "typed"
    if round.outcome == "found":
        return Prompt("Found it", f"{signed(RIGHT_PICK)} point, in {round.seconds:.1f} s", "good")
    if round.outcome:
        return Prompt("Skipped" if round.outcome == "skipped" else "Round over")
    if round.question:
        how = f"Say “{phrases.yes}” or “{phrases.no}”, or go on."
        keys = typed or not phrases.understood
        return Prompt(phrases.question, "Enter for yes, Esc for no." if keys else how, "accent")
    if round.ruled_out:
        points = signed(WRONG_PICK * len(round.ruled_out))
        return Prompt("That was the wrong piece", f"{points} points. Go on describing.", "bad")
    if round.declined:
        return Prompt("Not that one, then", "Tell me more about the target.")
    if source == "file":
        return Prompt("Listening to the sound file")
    how = "Just talk."
    if phrases.understood:
        how += f" You can also say “{phrases.skip}” or “{phrases.pause}”."
    title = "Your turn: describe the target" if swapping else "Describe the target"
    return Prompt(title, "Type, then press Enter." if typed else how)
