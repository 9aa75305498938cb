"""Everything that can happen in a session. The log is these events, one per line."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from pentogame.scene.pieces import Scene
from pentogame.version import __version__
from pentogame.words.tokens import Speaker, Token

Stage = Literal[
    "before-consent",
    "consent",
    "after-consent",
    "sound-check",
    "instructions",
    "trials",
    "break",
    "before-block-questions",
    "block-questions",
    "after-block-questions",
    "block-break",
    "new-partner",
    "block-instructions",
    "before-questionnaire",
    "questionnaire",
    "debrief",
    "summary",
]
PARTICIPANTS_STAGES: tuple[Stage, ...] = (
    "consent",
    "after-consent",
    "block-questions",
    "after-block-questions",
    "questionnaire",
    "debrief",
)
"""In these the participant has the keyboard and the pointer, and the console is hidden."""
RECORDED_STAGES: tuple[Stage, ...] = (
    "sound-check",
    "instructions",
    "trials",
    "break",
    "before-block-questions",
    "block-questions",
    "after-block-questions",
    "block-break",
    "new-partner",
    "block-instructions",
)

Action = Literal["select", "confirm", "retry", "skip"]

LOG_FORMAT = 1
DEMO_NOTE = "Demo with synthetic speech (Piper, voice ljspeech). No person is speaking."

Outcome = Literal["found", "missed", "skipped", "timeout", "interrupted"]
Topic = Literal["colour", "shape", "size", "place"]
Act = Literal["describe", "yes", "no", "unsure", "dunno", "restart", "help", "aside"]
"""What an utterance does. `unsure` is a reply that may be a yes or not."""
Partner = Literal["player", "computer", "partner"]
"""Who describes. Of two people, `player` is the first and `partner` the second."""
Person = Literal["speaker", "listener"]
"""The first or the second of a study's people, whoever describes in a round."""
Listener = Literal["wizard", "resolver", "partner"]
Layouts = Literal["same", "own"]
TentativePicks = Literal["hidden", "shown", "none"]
Feedback = Literal["full", "result", "none"]
Shown = Literal["fixation", "board", "text"]
Presentable = Literal[Shown, "sound"]
PointerSample = tuple[float, float, float]
"""A time on the session's clock, and x and y as a scene has them: 0 to 1 from the top left."""
Picker = Literal["resolver", "wizard", "script", "listener", "player", "partner"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class BaseEvent(Frozen):
    type: str
    t: float = 0.0
    """Seconds on the session's clock. It never runs backwards within a log."""


class RoundEvent(BaseEvent):
    round: int
    """Counts from 1. Every event of a round names it, so that late words cannot spill over."""


class StudyInfo(Frozen):
    name: str
    sha256: str
    """Of the study file, of which the session holds a copy."""
    list: int
    """The counterbalancing list, from 1."""
    replaces: str | None = None
    """The dropout whose list this participant has inherited."""
    trials_sha256: str | None = None
    """Of the trial list, of which the session holds a copy."""


class Stimulus(Frozen):
    """A description that a trial list gives, and how it is presented. The participant picks."""

    text: str | None = None
    sound: str | None = None
    """The file, as the list names it."""
    sound_sha256: str | None = None
    show_text: bool = False
    """The text is shown although there is a sound. With no sound, it always is."""
    fixation: float = Field(default=0.0, ge=0)
    """Seconds for which a cross stands in place of the pieces."""
    preview: float = Field(default=0.0, ge=0)
    """Seconds from the board's appearing to the description."""
    retry: bool = False
    """A wrong pick does not end the trial."""


class Pairing(Frozen):
    """How two people play a trial."""

    chat: bool = False
    """They type, and nothing that they say counts."""
    layouts: Layouts = "same"
    tentative_picks: TentativePicks = "hidden"
    """Whether the describer sees what the matcher has marked. With `none`, one click picks."""
    feedback: Feedback = "full"
    """With `result` they learn only whether the pick was right, and not each other's piece."""
    retry: bool = False
    """A wrong pick does not end the trial."""
    show_score: bool = False


class Trial(Frozen):
    """What the schedule says of a round."""

    number: int
    """Its place in the schedule, from 1. A trial that is begun again keeps it."""
    condition: str
    practice: bool = False
    listener: Listener = "wizard"
    highlight: bool = False
    adapt: bool = True
    swap_roles: bool = False
    """Its condition has the computer describe in every second trial."""
    delay: float = 0.0
    """Seconds by which the listener's responses are held back."""
    decoy: str | None = None
    """The piece that is wrongly picked in place of the listener's first response."""
    time_limit: float | None = None
    questions: bool = False
    """The resolver converses as in a game, and does not only ask "this one?"."""
    resumed: bool = False
    """An earlier round began this trial and was interrupted."""
    stimulus: Stimulus | None = None
    block: int | None = None
    """Its block's place in the schedule, from 1, or 0 for practice."""
    block_name: str | None = None
    """What the trial list calls that block."""
    partner: str | None = None
    """Whom the participant was told that they play with."""
    row: int | None = None
    """Its row in the trial list, as a spreadsheet counts."""
    item: dict[str, str] | None = None
    """The cells of the list's other columns."""
    pairing: Pairing | None = None
    """Only where a partner listens."""

    @property
    def participant_has_input(self) -> bool:
        """The participant needs the keyboard and pointer, so the console is locked."""
        return self.swap_roles or self.stimulus is not None or self.pairing is not None


class StageEntered(BaseEvent):
    type: Literal["stage"] = "stage"
    stage: Stage
    block: int | None = None
    """The block that the stage begins or ends."""
    entry: int | None = None
    """Which of the study file's [[blocks]] words the stage, from 1."""


class PartnerChanged(BaseEvent):
    """The participant is told whom they play with from now on."""

    type: Literal["partner"] = "partner"
    partner: str


class Consented(BaseEvent):
    type: Literal["consent"] = "consent"
    research: bool
    share_audio: bool
    by: Person | None = None
    """Given only for the second of two people."""


class FormFinished(BaseEvent):
    """One of two people has got through this stage's questions, and waits for the other."""

    type: Literal["form-finished"] = "form-finished"
    by: Person


class Withdrew(BaseEvent):
    """One of two people has withdrawn since, and what was theirs is no longer in the log."""

    type: Literal["withdrawal"] = "withdrawal"
    by: Person


class Restarted(BaseEvent):
    """The program was started again on this session. The clock does not count the time between."""

    type: Literal["restart"] = "restart"
    started: str
    program: str


class Abandoned(BaseEvent):
    """The remaining trials are given up. The participant still gets the debrief."""

    type: Literal["abandon"] = "abandon"


class WizardActed(RoundEvent):
    """When the wizard acted. What the participant sees of it follows, after any scripted delay."""

    type: Literal["wizard"] = "wizard"
    action: Action
    piece: str | None = None
    at: float | None = None
    """When a wizard at another computer acted. `t` is when that arrived."""


class Undone(RoundEvent):
    """Takes back the wizard's last action in this round."""

    type: Literal["undo"] = "undo"
    action: Action
    shown: bool
    """It had reached the participant's screen, so its effect is taken back too."""


class Flagged(BaseEvent):
    """A round, this one or an earlier one, is unfit for training and evaluation."""

    type: Literal["flag"] = "flag"
    round: int
    reason: str


class Noted(BaseEvent):
    type: Literal["note"] = "note"
    text: str


class Retracted(BaseEvent):
    """Undoes the latest flag or note that still stands."""

    type: Literal["retract"] = "retract"
    what: Literal["flag", "note"]


class SuggestionsSwitched(BaseEvent):
    """Whether the console shows the resolver's belief."""

    type: Literal["suggestions"] = "suggestions"
    on: bool


class PromptStarted(BaseEvent):
    type: Literal["prompt"] = "prompt"
    text: str
    sound: str | None = None
    """The file, if one was played."""
    voice: str | None = None
    """The system's voice that spoke the text. Recognition went on, with its echo removed."""
    headphones: bool | None = None
    """It could not reach the microphone, so recognition went on. Some logs do not say."""


class PromptEnded(BaseEvent):
    type: Literal["prompt-end"] = "prompt-end"
    cut_off: bool = False


class QuestionAnswered(BaseEvent):
    """An answer to the closing questionnaire. A later one to the same question replaces it."""

    type: Literal["questionnaire"] = "questionnaire"
    question: str
    answer: str
    block: int | None = None
    """The block after which it was asked; none in the closing questionnaire."""
    by: Person | None = None
    """Given only for the second of two people."""


StudyEvent = (
    StageEntered
    | PartnerChanged
    | Consented
    | FormFinished
    | Withdrew
    | Restarted
    | Abandoned
    | Flagged
    | Noted
    | Retracted
    | SuggestionsSwitched
    | PromptStarted
    | PromptEnded
    | QuestionAnswered
)
"""Those that change the study's state rather than a round's."""


class SessionStarted(BaseEvent):
    """The first line of every log."""

    type: Literal["session"] = "session"
    format: int = LOG_FORMAT
    program: str = __version__
    kind: Literal["play", "study", "corpus"]
    language: str
    speaker: str | None = None
    """The player, or the corpus's speaker. Sessions that share it are one person's."""
    started: str | None = None
    """ISO 8601 date and time at which the clock read 0."""
    board: str | None = None
    seed: int | None = None
    rounds: int | None = None
    """How many were planned."""
    resolver: str | None = None
    model: str | None = None
    """The model's name and a digest of its files."""
    adapt: bool = True
    swap_roles: bool = False
    """The computer describes in some of the rounds."""
    converses: bool = False
    """The game understands replies and asks real questions. In a study, each trial says so."""
    challenge: bool = False
    """The game grows harder as the player succeeds."""
    corpus: str | None = None
    credit: str | None = None
    """Who made an imported corpus, and on what terms."""
    study: StudyInfo | None = None
    note: str | None = None
    """What anyone who opens the session should know, such as that its speech is synthetic."""
    second_speaker: str | None = None
    """The ID of a study's second person."""

    @property
    def people(self) -> tuple[Person, ...]:
        return ("speaker", "listener") if self.second_speaker else ("speaker",)

    def id_of(self, by: Speaker | None) -> str | None:
        if by == "speaker":
            return self.speaker
        return self.second_speaker if by == "listener" else None


class InputChosen(BaseEvent):
    """Where the words come from, from now on."""

    type: Literal["input"] = "input"
    source: Literal["mic", "typed", "file"]
    name: str | None = None
    """The microphone's or the file's name."""
    recogniser: str | None = None
    """The engine, its version and its model."""
    by: Speaker = "speaker"


class AudioStarted(BaseEvent):
    type: Literal["audio"] = "audio"
    file: str
    start: float
    """The time of the file's first sample on the session's clock."""
    by: Speaker = "speaker"


class Notice(BaseEvent):
    """Something that went wrong, or right again, around the game."""

    type: Literal["notice"] = "notice"
    kind: str
    message: str
    start: float | None = None
    end: float | None = None
    """With `start`, the stretch of the clock that it concerns, such as lost audio."""


class ClockMeasured(BaseEvent):
    """How a guest's clock stands. Its sound and its actions are already on the session's."""

    type: Literal["clock"] = "clock"
    seat: str
    offset: float
    """Seconds by which the session's clock is ahead of the guest's own counter."""
    drift_ppm: float
    """How many microseconds that grows in a second. It is 0 until it can be told."""
    round_trip: float
    """The quickest, in seconds. The offset is wrong by half of it at most."""


class Paused(BaseEvent):
    type: Literal["paused"] = "paused"
    reason: str = "player"


class Resumed(BaseEvent):
    type: Literal["resumed"] = "resumed"


class Forgot(BaseEvent):
    """The player has the resolver forget one of their words, or with no word all of them."""

    type: Literal["forget"] = "forget"
    word: str | None = None


class SessionEnded(BaseEvent):
    """Missing from a log that a crash cut off."""

    type: Literal["end"] = "end"
    completed: bool = True


class ChatCondition(Frozen):
    data_set: str
    id: str
    citation: str
    short_citation: str | None = None
    group_size: int | None = None
    structure: str | None = None
    language: str


class ChatPlayer(Frozen):
    id: str
    age: str | None = None
    gender: str | None = None


class ChatMessage(Frozen):
    player: str | None = None
    role: Literal["describer", "matcher"]
    text: str
    number: int
    irrelevant: bool | None = None
    time: float | None = None
    """Seconds into the trial, although some data sets hold a date here."""


class ChatChoice(Frozen):
    player: str | None = None
    option: str | None = None
    """One of the trial's options, or `timed_out`."""
    time: float | None = None


class ChatTrial(BaseEvent):
    """A trial of a chat corpus as its tables have it, with all that a round leaves out."""

    type: Literal["chat-trial"] = "chat-trial"
    round: int | None = None
    """The round that was made of it. A trial with no usable description has none."""
    id: str
    condition: ChatCondition
    game: str
    room: int | None = None
    stage: int | None = None
    number: int
    repetition: int | None = None
    options: tuple[str, ...]
    target: str | None = None
    describer: str | None = None
    matchers: tuple[str, ...] = ()
    players: tuple[ChatPlayer, ...] = ()
    """Those of whom the corpus gives more than an id."""
    excluded: bool | None = None
    exclusion_reason: str | None = None
    messages: tuple[ChatMessage, ...] = ()
    choices: tuple[ChatChoice, ...] = ()
    partner_said: str | None = None
    """The game's last description of this target by another player, who has another session."""


class Stakes(Frozen):
    """What a challenge sets for a round."""

    level: int = Field(ge=1)
    time_limit: float = Field(gt=0)
    names: tuple[str, ...] = ()
    """The player's own words for the target's shape that the game has learnt by now."""


class RoundStarted(RoundEvent):
    type: Literal["round"] = "round"
    scene: Scene
    target: str
    describer: Partner = "player"
    """Where the computer describes, the player picks, and no word is the player's."""
    landmark: str | None = None
    """A corpus's own note of the piece that the speaker steered by. For training only."""
    label: str | None = None
    """What a corpus calls this round."""
    trial: Trial | None = None
    stakes: Stakes | None = None
    matcher_scene: Scene | None = None
    """The same pieces as the matcher sees them, where two people each have their own layout."""


class TokenAdded(RoundEvent):
    """A word or a pause joins the hypothesis."""

    type: Literal["add"] = "add"
    token: Token
    by: Speaker = "speaker"
    """A corpus of dialogues also holds the listener's words. The computer's are as it shows them,
    capitals included, with one pause between instalments."""


class TokenRevoked(RoundEvent):
    """A speaker's last token is taken back, and the belief drops back with it."""

    type: Literal["revoke"] = "revoke"
    text: str
    by: Speaker | None = None
    """If not given, whoever has the last open token."""


class TokensCommitted(RoundEvent):
    """A speaker's next open tokens are final, with their best times."""

    type: Literal["commit"] = "commit"
    tokens: tuple[Token, ...]
    by: Speaker | None = None
    """If not given, the next open tokens of anybody."""


class Relation(Frozen):
    """How the player says that the target stands to a piece that the game asked about or picked."""

    name: str
    piece: str
    chance: float = Field(gt=0, le=1)
    """That this is what the words meant."""
    steps: int | None = None
    """How far, if a direction came with a number."""


class Understood(RoundEvent):
    """What the game made of the player's words since the last such event."""

    type: Literal["understood"] = "understood"
    act: Act
    words: tuple[str, ...]
    describing: tuple[int, ...] = ()
    """The places in `words` of those that describe the target. Only they reach the resolver."""
    relations: tuple[Relation, ...] = ()
    doubtful: bool = False
    """The words may be for someone else, or were unclear. So the game asks before it picks."""
    restart: bool = False
    """All that the player said before in this round is taken back."""


class SaidAll(RoundEvent):
    """The computer has nothing to add to its description, unless a wrong pick gives it more."""

    type: Literal["said-all"] = "said-all"


class Presented(RoundEvent):
    """A part of a listening trial has really reached the screen or the loudspeaker."""

    type: Literal["presented"] = "presented"
    what: Presentable
    at: float
    """When it did. `t` is later: it is when the session came to know."""


class PointerMoved(RoundEvent):
    """The next part of the pointer's path in a listening trial. At rest it gives no samples."""

    type: Literal["pointer"] = "pointer"
    samples: tuple[PointerSample, ...]


class Messaged(RoundEvent):
    """A line of two people's chat, as it was typed. Its words follow as tokens."""

    type: Literal["message"] = "message"
    text: str
    by: Person
    at: float | None = None
    """When it was sent."""


class Selected(RoundEvent):
    """The matcher of two people marks a piece, and has yet to pick it."""

    type: Literal["selection"] = "selection"
    piece: str
    at: float | None = None


class BeliefChanged(RoundEvent):
    """The resolver's belief after the tokens so far, in the order of the scene's pieces."""

    type: Literal["belief"] = "belief"
    probabilities: tuple[float, ...]


class HypothesisChanged(RoundEvent):
    """The highlighted piece, or none while undecided."""

    type: Literal["hypothesis"] = "hypothesis"
    piece: str | None = None


class Option(Frozen):
    """One answer that a question offers, such as "the red one", with the pieces that it fits."""

    text: str
    pieces: tuple[str, ...]
    borderline: tuple[str, ...] = ()
    """Those of which a player might say it or not."""


class Asked(RoundEvent):
    """The game asks "this one?" of a piece, or with no piece another question."""

    type: Literal["ask"] = "ask"
    piece: str | None = None
    text: str | None = None
    """As it is shown and spoken. A wizard's question has none, since the study words it."""
    about: Topic | None = None
    options: tuple[Option, ...] = ()
    """What the question offers. With one option, it is answered by yes or no."""


class Remarked(RoundEvent):
    """The game says something that needs no answer."""

    type: Literal["remark"] = "remark"
    text: str


class Answered(RoundEvent):
    """Closes the question. `more` means that the player went on describing instead."""

    type: Literal["answer"] = "answer"
    answer: Literal["yes", "no", "more"]
    heard: str | None = None
    """The words that were taken as the answer; none for a key or a click."""


class Picked(RoundEvent):
    type: Literal["pick"] = "pick"
    piece: str
    by: Picker = "resolver"
    """`listener` is the person who picked in a corpus, `player` in the computer's rounds, and
    `partner` whichever of two people does not describe."""
    at: float | None = None
    """In a listening trial or between two people, when the button or key went down."""
    position: tuple[float, float] | None = None
    """In a listening trial, where the click fell. A key has none."""


class RoundEnded(RoundEvent):
    type: Literal["result"] = "result"
    outcome: Outcome
    target: str | None = None
    """Only on the way to a window from which the target was hidden, and never in a log."""


WordEvent = TokenAdded | TokenRevoked | TokensCommitted
WORD_EVENTS = (TokenAdded, TokenRevoked, TokensCommitted)

Event = Annotated[
    SessionStarted
    | InputChosen
    | AudioStarted
    | Notice
    | ClockMeasured
    | Paused
    | Resumed
    | Forgot
    | ChatTrial
    | SessionEnded
    | RoundStarted
    | TokenAdded
    | TokenRevoked
    | TokensCommitted
    | Understood
    | SaidAll
    | Presented
    | PointerMoved
    | Messaged
    | Selected
    | BeliefChanged
    | HypothesisChanged
    | Asked
    | Remarked
    | Answered
    | Picked
    | RoundEnded
    | WizardActed
    | Undone
    | StudyEvent,
    Field(discriminator="type"),
]
