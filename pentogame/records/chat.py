"""What the trials of a chat corpus say beyond their rounds."""

from collections import defaultdict
from collections.abc import Hashable

from pentogame.game.events import ChatChoice, ChatMessage, ChatTrial
from pentogame.records.log import Log

TIMED_OUT = "timed_out"

_LONGEST_TRIAL_SECONDS = 3600


class Numbering:
    """Numbers things from 1 as they first come up, apart for each kind."""

    def __init__(self) -> None:
        self._numbers = defaultdict[Hashable, dict[Hashable, int]](dict)

    def number(self, kind: Hashable, thing: Hashable) -> int:
        numbers = self._numbers[kind]
        return numbers.setdefault(thing, len(numbers) + 1)


def chat_trials(log: Log) -> list[ChatTrial]:
    return [event for event in log.events if isinstance(event, ChatTrial)]


def relevant_messages(trial: ChatTrial) -> list[ChatMessage]:
    return [message for message in trial.messages if message.text and not message.irrelevant]


def description_of(trial: ChatTrial) -> str:
    own = (message for message in relevant_messages(trial) if message.role == "describer")
    return " ".join(message.text for message in own)


def seconds_into_trial(entry: ChatMessage | ChatChoice) -> float | None:
    """The time stamp, or None if it is missing or something else, such as a date."""
    usable = entry.time is not None and 0 <= entry.time <= _LONGEST_TRIAL_SECONDS
    return entry.time if usable else None


def renumbered(trial: ChatTrial, numbering: Numbering) -> ChatTrial:
    """Return the trial with new ids, which no other data set's share."""

    def new(kind: str, id: str | None) -> str | None:
        return id and str(numbering.number(kind, (trial.condition.data_set, id)))

    def with_new_player(entry: ChatMessage | ChatChoice) -> object:
        return entry.model_copy(update={"player": new("player", entry.player)})

    changes = {
        "id": new("trial", trial.id),
        "condition": trial.condition.model_copy(
            update={"id": new("condition", trial.condition.id)}
        ),
        "game": new("game", trial.game),
        "describer": new("player", trial.describer),
        "matchers": tuple(new("player", id) for id in trial.matchers),
        "players": tuple(p.model_copy(update={"id": new("player", p.id)}) for p in trial.players),
        "messages": tuple(map(with_new_player, trial.messages)),
        "choices": tuple(map(with_new_player, trial.choices)),
    }
    return trial.model_copy(update=changes)
