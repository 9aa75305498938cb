"""What the console says about a session, in words that never give the target away."""

from collections.abc import Sequence
from itertools import groupby

from pentogame.game import events as ev
from pentogame.game.state import GameState
from pentogame.ui.study.console.keyed_board import piece_keys
from pentogame.ui.study.participant.window import CHORD
from pentogame.words.tokens import spoken

_WORDS_IN_A_TURN = 30
_ACTED = {"select": "Selected", "confirm": "Confirmed", "retry": "Retried", "skip": "Skipped"}
_ENDED = {
    "found": "Found",
    "missed": "Wrong piece",
    "timeout": "Time ran out",
    "interrupted": "Interrupted",
}
_AGAIN = "Space goes on, and the interrupted trial begins again."
_PAUSES = {
    "restart": ("The session is resumed", _AGAIN),
    "microphone": ("The microphone was lost", f"Plug it in again. Then {_AGAIN}"),
    "sound": (
        "The description cannot be played",
        f"See to the loudspeaker or the file. Then {_AGAIN}",
    ),
    "connection": ("A computer is not connected", "The trial goes on by itself once it is back."),
    "disk": ("The disk is almost full", f"Free some space. Then {_AGAIN}"),
}


def situation(state: GameState, apart: bool = False) -> tuple[str, str, str]:
    """The trial's situation as a title, advice on what to do next, and a tone.

    The console is `apart` if no participant has its keyboard.
    """
    round = state.round
    if state.paused and state.paused.reason == "microphone" and round and round.seats.two_people:
        # While the other microphone is open, the system's devices cannot be listed anew.
        title, advice = _PAUSES["microphone"]
        return title, f"{advice} If it is not found, close the session and resume it.", "warn"
    if state.paused:
        return *_PAUSES.get(state.paused.reason, ("Paused", "Space goes on.")), "warn"
    if round is None or round.trial is None:
        return "", "", ""
    if round.outcome:
        tone = "good" if round.outcome == "found" else ""
        return _ENDED.get(round.outcome, "Skipped"), "The next trial follows by itself.", tone
    if round.seats.two_people:
        return _between_two(state, "Space" if apart else CHORD)
    if round.trial.participant_has_input:
        who = "The participant" if round.seats.player_describes else "The computer"
        how = f"The participant has the keyboard and pointer. {CHORD} pauses and takes them back."
        return f"{who} describes", "Space pauses." if apart else how, ""
    scripted = bool(round.picks) and round.picks[-1] == round.scripted_pick
    if round.trial.listener == "resolver":
        detail = "Its wrong pick was scripted." if scripted else "You can skip, pause and flag."
        return "The resolver listens", detail, ""
    if round.pending:
        title = f"Your response is delayed by {round.trial.delay:.1f} s"
        return title, "The script holds it back. You can already confirm.", "warn"
    if round.question:
        return "The participant sees your choice", "Enter confirms. Backspace retries.", "accent"
    if scripted:
        return "That wrong pick was scripted", "Listen to the correction, and select again.", "warn"
    if round.picks:
        return "That was the wrong piece", "Listen, and select again.", "bad"
    return "You listen", "Click the piece, or press its key.", "accent"


def _between_two(state: GameState, pause_key: str) -> tuple[str, str, str]:
    round = state.round
    assert round and state.session
    describer = state.session.id_of(round.seats.describing)
    matcher = state.session.id_of(round.seats.picking)
    layout = f"This is {describer}’s layout. " if round.matcher_scene else ""
    mark = f"{matcher} has marked the dashed piece. " if round.tentative else ""
    advice = f"{layout}{mark}The resolver only overhears. {pause_key} pauses."
    return f"{describer} describes, {matcher} picks", advice, "bad" if round.picks else ""


def latest_turns(state: GameState, count: int) -> list[str]:
    """A line for each of two people's last `count` turns in the round, the latest first."""
    round = state.round
    assert round and state.session
    turns = [(state.session.id_of(message.by), message.text) for message in round.messages]
    if not round.is_chat:
        words = (step for step in round.steps if spoken([step.token.text]))
        for by, steps in groupby(words, lambda step: step.by):
            said = [step.token.text for step in steps]
            turns.append((state.session.id_of(by), " ".join(said[-_WORDS_IN_A_TURN:])))
    return [f"{who}: {text}" for who, text in reversed(turns[-count:])]


def recent_actions(state: GameState, events: Sequence[ev.Event], count: int) -> list[str]:
    """A line for each of the last `count` actions, the latest first."""
    lines: list[str] = []
    for event in reversed(events):
        if len(lines) == count:
            break
        if line := _describe(state, event):
            lines.append(f"{minutes_and_seconds(event.t)}   {line}")
    return lines


def minutes_and_seconds(seconds: float) -> str:
    minutes, rest = divmod(max(round(seconds), 0), 60)
    return f"{minutes}:{rest:02}"


def _describe(state: GameState, event: ev.Event) -> str | None:
    match event:
        case ev.WizardActed():
            keys = piece_keys(state.rounds[event.round - 1].scene)
            key = next((key for key, piece in keys.items() if piece == event.piece), "")
            return f"{_ACTED[event.action]} {key}".strip()
        case ev.Picked(by="script"):
            return "The script picked a wrong piece"
        case ev.Picked(by="player" | "partner") if state.session:
            played = state.rounds[event.round - 1]
            right = event.piece == played.target
            two = played.seats.two_people
            who = state.session.id_of(played.seats.picking) if two else "The participant"
            return f"{who} picked {'rightly' if right else 'wrongly'}"
        case ev.Picked(by="resolver"):
            return "The resolver picked"
        case ev.RoundEnded(outcome="timeout" | "interrupted"):
            return _ENDED[event.outcome]
        case ev.Undone():
            return f"Undid {event.action}"
        case ev.Retracted():
            return f"Undid {event.what}"
        case ev.Flagged():
            trial = state.rounds[event.round - 1].trial
            return f"Flagged trial {trial.number if trial else event.round}: {event.reason}"
        case ev.PartnerChanged():
            return f"The partner is now {event.partner}"
        case ev.Noted():
            return f"Note: {event.text}"
        case ev.SuggestionsSwitched():
            return f"Suggestions {'on' if event.on else 'off'}"
        case ev.PromptStarted():
            return f"Said “{event.text}”"
    return None
