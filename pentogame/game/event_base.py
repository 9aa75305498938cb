"""What all events have in common."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class BaseEvent(Frozen):
    type: str
    t: float = 0.0
    """Seconds on the session's clock. It never runs backwards within a log."""


class RoundEvent(BaseEvent):
    round: int
    """Counts from 1. Every event of a round names it, so that late words cannot spill over."""
