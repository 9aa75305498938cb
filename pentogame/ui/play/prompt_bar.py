"""The bar in which the game speaks, and what it says at each moment."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Signal

from pentogame.game.round import RIGHT_PICK, WRONG_PICK, Round
from pentogame.game.state import GameState
from pentogame.ui.play.challenge_messages import challenge_message
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Button, Card, Label, set_tone


@dataclass(frozen=True)
class SpokenCommands:
    """The game's question and the words that steer it, in one language."""

    question: str
    yes: str
    no: str
    skip: str
    pause: str
    resume: str
    understood: bool = True
    """False in a language whose words for these the game does not know."""


_SPOKEN_COMMANDS = {
    "en": SpokenCommands("This one?", "yes", "no", "skip", "pause", "continue"),
    "de": SpokenCommands("Dieses hier?", "ja", "nein", "überspringen", "Pause", "weiter"),
}


def spoken_commands_in(language: str) -> SpokenCommands:
    return _SPOKEN_COMMANDS.get(language, replace(_SPOKEN_COMMANDS["en"], understood=False))


@dataclass(frozen=True)
class Message:
    title: str
    detail: str = ""
    tone: str = ""


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−")


def message_for(state: GameState, commands: SpokenCommands) -> Message:
    source = state.input.source if state.input else "mic"
    if state.round is None:
        return Message("Getting ready…", "Loading the models.")
    if state.paused and state.paused.reason == "microphone":
        return Message("The microphone is gone", "The game goes on as soon as it is back.", "warn")
    if state.paused:
        spoken = source == "mic" and commands.understood
        how = f"Say “{commands.resume}”, or press Space." if spoken else "Press Space."
        return Message("Paused", f"The clock has stopped. {how}")
    if message := _conversation_message(state.round, commands, source):
        return message
    if wording := challenge_message(state):
        return Message(*wording)
    if state.round.seats.player_picks and state.round.outcome != "found":
        return _picking_message(state.round)
    swapping = bool(state.session and state.session.swap_roles)
    return _describing_message(state.round, commands, source, swapping)


def _conversation_message(round: Round, commands: SpokenCommands, source: str) -> Message | None:
    """The game's open question or remark, or that it has set the last words aside."""
    if round.outcome:
        return None
    if round.remark:
        title, _, rest = round.remark.partition(". ")
        return Message(title + "." * bool(rest), rest, "accent")
    if round.asking:
        if not round.asks_yes_or_no:
            how = "A word is enough."
        elif source == "typed" or not commands.understood:
            how = "Enter for yes, Esc for no" + (", or type a reply." if round.converses else ".")
        else:
            more = "reply in your own words" if round.converses else "go on"
            how = f"Say “{commands.yes}” or “{commands.no}”, or {more}."
        return Message(round.asking.text or commands.question, how, "accent")
    if round.steps and round.steps[-1].use == "aside":
        return Message("Set aside", "That did not sound like a description. “Help” explains.")
    return None


def _picking_message(round: Round) -> Message:
    if round.outcome:
        title = "Skipped" if round.outcome == "skipped" else "Round over"
        return Message(title, "The computer meant the marked piece.")
    if round.said_all:
        return Message("That is all it can say", "Pick a piece, or skip this round.", "warn")
    if round.ruled_out:
        points = signed(WRONG_PICK * len(round.ruled_out))
        return Message(
            "That was the wrong piece", f"{points} points. Read on, and pick again.", "bad"
        )
    return Message(
        "The computer’s turn", "Click its piece, or use the arrow keys and Enter.", "accent"
    )


def _describing_message(
    round: Round, commands: SpokenCommands, source: str, swapping: bool
) -> Message:
    typed = source == "typed"
    if round.outcome == "found":
        return Message("Found it", f"{signed(RIGHT_PICK)} point, in {round.seconds:.1f} s", "good")
    if round.outcome:
        return Message("Skipped" if round.outcome == "skipped" else "Round over")
    if round.ruled_out:
        points = signed(WRONG_PICK * len(round.ruled_out))
        cost = "The streak is over." if round.stakes else f"{points} points."
        return Message("That was the wrong piece", f"{cost} Go on describing.", "bad")
    if round.declined:
        return Message("Not that one, then", "Tell me more about the target.")
    if source == "file":
        return Message("Listening to the sound file")
    how = "Just talk."
    if commands.understood:
        how += f" You can also say “{commands.skip}” or “{commands.pause}”."
    title = "Your turn: describe the target" if swapping else "Describe the target"
    return Message(title, "Type, then press Enter." if typed else how)


class PromptBar(Card):
    answered = Signal(bool)
    typing_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.title = Label(role="title")
        self.detail = Label(role="muted")
        self.title.setWordWrap(True)
        self.detail.setWordWrap(True)
        self.yes = Button("", lambda: self.answered.emit(True), "primary", "Enter")
        self.no = Button("", lambda: self.answered.emit(False), tip="Esc")
        self.use_typing = Button("Type instead", self.typing_wanted.emit, "primary")
        for button in (self.yes, self.no):
            button.setFixedWidth(84)
        words = column(self.title, self.detail, gap=2)
        self.fill(row(words, self.yes, self.no, self.use_typing, gap=8, grow=0))

    def show_state(self, state: GameState, commands: SpokenCommands) -> None:
        message = message_for(state, commands)
        self.title.setText(message.title)
        self.detail.setText(message.detail)
        set_tone(self, message.tone)
        asking = bool(state.round and state.round.asks_yes_or_no and not state.paused)
        for button, word in ((self.yes, commands.yes), (self.no, commands.no)):
            button.setText(word.capitalize())
            button.setVisible(asking)
        self.use_typing.setVisible(bool(state.paused and state.paused.reason == "microphone"))
