"""What the experimenter does at each stage outside the trials."""

from collections.abc import Callable
from dataclasses import dataclass

from pentogame.game.state import GameState
from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.study.participant.window import CHORD
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.parts import Button, Card, Label
from pentogame.ui.widgets.scroller import Scroller


@dataclass(frozen=True)
class StageText:
    title: str
    text: str
    button: str


_HANDOVER = (
    "The console disappears, and the participant gets the keyboard and the pointer. {}\n\n"
    f"To take them back, press {CHORD}. The participant’s screen never mentions this."
)
_SWAPPING = (
    "\n\nWhere the roles are swapped, the participant needs the keyboard and the pointer within "
    f"reach. {CHORD} pauses and takes them back."
)
_STAGE_TEXTS = {
    "before-consent": StageText(
        "Hand over for consent",
        _HANDOVER.format("Nothing is recorded until they have agreed."),
        "Hand over",
    ),
    "sound-check": StageText(
        "Sound check",
        "Ask the participant to speak as they will in the trials. The level should pass the "
        "middle, with no clipping.\n\nPlay a prompt with its key or button, and ask whether they "
        "heard it well.",
        "The sound is good",
    ),
    "instructions": StageText(
        "Instructions",
        "The participant is reading the instructions. Make sure that they cannot see this "
        "screen.\n\nIn a trial, click the piece that they describe or press its key. Then confirm "
        "with Enter or a second click.",
        "Start the trials",
    ),
    "break": StageText(
        "The practice is over",
        "Answer any questions, and go on when the participant is ready.",
        "Start the main trials",
    ),
    "before-block-questions": StageText(
        "Hand over for this block’s questions",
        _HANDOVER.format("Any recording goes on."),
        "Hand over",
    ),
    "block-questions": StageText(
        "The block’s questions are not finished",
        "The answers so far are saved. Hand over again, or skip the rest.",
        "Hand over again",
    ),
    "block-break": StageText(
        "A break", "Any recording goes on. Go on when the participant is ready.", "Go on"
    ),
    "new-partner": StageText(
        "The partner is now {partner}",
        "The participant is reading that they now play with {partner}, who knows nothing of what "
        "was said to any other partner. If another person is to listen, change seats now.",
        "Go on",
    ),
    "block-instructions": StageText(
        "This block’s instructions",
        "The participant is reading them. Go on when they are ready.",
        "Start the block",
    ),
    "before-questionnaire": StageText(
        "Hand over for the end",
        _HANDOVER.format("Any questionnaire comes first, then the debrief. The recording is over."),
        "Hand over",
    ),
    "consent": StageText(
        "The participant has not answered",
        "Nothing is recorded without their own consent. Hand over again, or close the session.",
        "Hand over again",
    ),
    "questionnaire": StageText(
        "The questionnaire is not finished",
        "The answers so far are saved. Hand over again, or skip the rest and show the debrief.",
        "Hand over again",
    ),
}
_IN_TURN = (
    "The console disappears. On this computer the two get the keyboard and the pointer one after "
    f"the other. {{}}\n\nTo take them back, press {CHORD}."
)
_IN_TURNS = {
    "before-consent": StageText(
        "Hand over for consent",
        _IN_TURN.format("Nothing is recorded until both have agreed."),
        "Hand over",
    ),
    "before-block-questions": StageText(
        "Hand over for this block’s questions",
        _IN_TURN.format("Any recording goes on."),
        "Hand over",
    ),
    "before-questionnaire": StageText(
        "Hand over for the end",
        _IN_TURN.format("Any questionnaire comes first, then the debrief. The recording is over."),
        "Hand over",
    ),
}
_ONE_OF_TWO = {
    "before-consent": StageText(
        "Hand over for consent",
        _HANDOVER.format("The other computer shows the form too. Recording waits for both."),
        "Hand over",
    ),
}
_FOR_TWO = {
    "sound-check": StageText(
        "Sound check",
        "Ask each in turn to speak as they will in the trials. Their own level should pass the "
        "middle, with no clipping, and the other’s should hardly move.",
        "The sound is good",
    ),
    "instructions": StageText(
        "Instructions",
        "Both are reading the instructions. Make sure that neither can see the other’s screen."
        f"\n\nIn a trial, whoever picks needs the pointer within reach. {CHORD} pauses and takes "
        "it back.",
        "Start the trials",
    ),
    "consent": StageText(
        "Not both have answered",
        "Nothing is recorded without the consent of each. Hand over again, or close the session.",
        "Hand over again",
    ),
}
_APART = {
    "before-consent": StageText(
        "Ready for consent",
        "The consent form is shown next. No sound leaves another computer, and nothing is "
        "recorded, until all who take part have agreed.",
        "Show the consent form",
    ),
    "consent": StageText("Waiting for consent", "The form is on their screen.", ""),
    "after-consent": StageText(
        "The consent form is answered",
        "With everyone’s consent, any recording begins as you go on. Without it, the session ends.",
        "Go on",
    ),
    "before-block-questions": StageText(
        "This block’s questions are next", "Any recording goes on.", "Show the questions"
    ),
    "block-questions": StageText(
        "Waiting for the block’s answers", "Each answer is saved as it is given.", ""
    ),
    "after-block-questions": StageText("The block’s questions are answered", "", "Go on"),
    "before-questionnaire": StageText(
        "The trials are over",
        "Any questionnaire comes next, then the debrief. The recording is over.",
        "Go on",
    ),
    "questionnaire": StageText(
        "Waiting for the questionnaire", "Each answer is saved as it is given.", ""
    ),
    "debrief": StageText(
        "The debrief is on their screen", "Finish once it has been read.", "Finish the session"
    ),
}
_TWO_APART = {
    "instructions": StageText(
        "Instructions", "Both are reading them. Go on when they are ready.", "Start the trials"
    )
}
_WAITING = StageText("Opening the session…", "The recogniser takes a few seconds to load.", "")


class StageCard(Card):
    def __init__(
        self, go_on: Callable[[], object], skip_questions: Callable[[], object], people_here: int
    ) -> None:
        super().__init__()
        self._people_here = people_here
        self.title = Label(role="display", wrap=True)
        self.text = Label(wrap=True)
        self.text.setStyleSheet("font-size: 17px")
        self.consent = Label(role="muted", wrap=True)
        self.go_on = Button("", go_on, "primary")
        self.skip = Button("", skip_questions)
        buttons = row(self.go_on, self.skip, STRETCH)
        layout = column(STRETCH, self.title, self.text, self.consent, buttons, STRETCH, gap=16)
        layout.setContentsMargins(16, 0, 16, 0)
        self.fill(column(Scroller(layout, "This stage")))

    def show_state(self, state: GameState) -> None:
        stage = state.study.stage
        two = bool(state.session and state.session.second_speaker)
        wording = self._texts(two).get(stage or "", _WAITING)
        self.title.setText(wording.title.format(partner=state.study.partner))
        swaps = stage == "instructions" and bool(state.session and state.session.swap_roles)
        text = wording.text.format(partner=state.study.partner)
        if swaps and self._people_here:
            text += _SWAPPING
        self.text.setText(with_system_key_names(text))
        self.go_on.setText(f"{wording.button} · Enter")
        self.go_on.setVisible(bool(wording.button))
        self.skip.setText("Skip to the debrief" if stage == "questionnaire" else "Skip the rest")
        self.skip.setVisible(stage in ("questionnaire", "block-questions"))
        self.consent.setText(_about_consent(state, two))
        self.consent.setVisible(bool(self.consent.text()))

    def _texts(self, two: bool) -> dict[str, StageText]:
        texts = _STAGE_TEXTS | _FOR_TWO if two else _STAGE_TEXTS
        if self._people_here == 0:
            return texts | _APART | (_TWO_APART if two else {})
        if self._people_here == 1:
            return texts | (_ONE_OF_TWO if two else {})
        return texts | _IN_TURNS


def _about_consent(state: GameState, two: bool) -> str:
    study = state.study
    if study.stage == "sound-check":
        sharing = "and to" if study.may_share_audio else f"but not{' both' if two else ''} to"
        return f"They agreed to research use, {sharing} sharing their audio."
    if study.stage not in ("consent", "after-consent") or state.session is None:
        return ""
    answers = []
    for person in state.session.people:
        consent = study.of(person).consent
        answer = "not answered" if consent is None else "agreed" if consent.research else "declined"
        answers.append(f"{state.session.id_of(person)} has {answer}.")
    return " ".join(answers)
