"""The real voice, played into the virtual microphone."""

import time
from itertools import pairwise

import pytest

from pentogame.game import events as ev
from pentogame.records.log import read_log
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.play.setup import GameSetup
from pentogame.session.prompter import Prompter
from pentogame.session.study.prompter import StudyPrompter
from pentogame.speech.loudspeaker import Loudspeaker
from pentogame.study.file.reading import read_study
from pentogame.words.tokens import PAUSE, Token
from tests.support.connected import Connected
from tests.support.scenes import SCENE
from tests.support.studies import write_study
from tests.support.virtual_microphone import microphone, wait_until  # noqa: F401
from tests.support.voices import game_voice

LONG = "Is it the red one in the top left corner, or the blue one at the bottom?"


class Speaking:
    """A round whose events the test emits."""

    def __init__(self, make_prompter):
        self.events = []
        self.journal = Journal(None, time.monotonic, on_event=self._follow)
        self.prompter = make_prompter(self.journal)
        self.emit(
            ev.SessionStarted(kind="play", language="en"),
            ev.RoundStarted(round=1, scene=SCENE, target=SCENE.ids[0]),
        )

    def _follow(self, event):
        self.events.append(event)
        self.prompter.follow(event)

    def emit(self, *events):
        for event in events:
            self.journal.emit(event)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def until_speaking(self):
        wait_until(lambda: self.prompter.tick() or self.journal.state.study.prompt, "the voice")

    def until_quiet(self):
        wait_until(lambda: self.prompter.tick() or not self.prompter.busy, "silence")


@pytest.fixture
def speaking(microphone, tmp_path):  # noqa: F811
    made = []

    def make(output=None, study=False, voice=True):
        parts = (Loudspeaker(output), game_voice() if voice else None)
        if study:
            design = read_study(write_study(tmp_path)).study
            made.append(Speaking(lambda journal: StudyPrompter(journal, design, *parts)))
        else:
            made.append(Speaking(lambda journal: Prompter(journal, *parts)))
        return made[-1]

    yield make
    for each in made:
        each.prompter.close()


def question(text):
    return ev.Asked(round=1, piece=SCENE.ids[0], text=text)


def test_a_remark_and_a_question_are_said_in_turn(speaking):
    game = speaking()
    game.emit(ev.Remarked(round=1, text="Oh."), question("Red?"))
    game.until_quiet()
    assert [prompt.text for prompt in game.of(ev.PromptStarted)] == ["Oh.", "Red?"]
    assert {prompt.voice for prompt in game.of(ev.PromptStarted)} == {"espeak-ng (en)"}
    assert [end.cut_off for end in game.of(ev.PromptEnded)] == [False, False]
    assert not game.journal.round.deaf


@pytest.mark.parametrize(
    "event",
    [ev.Answered(round=1, answer="no"), ev.RoundEnded(round=1, outcome="skipped"), ev.Paused()],
    ids=lambda event: event.type,
)
def test_the_end_of_the_turn_cuts_the_voice_off(speaking, event):
    game = speaking()
    game.emit(question(LONG), ev.Remarked(round=1, text="Never said."))
    game.until_speaking()
    game.emit(event)
    game.prompter.tick()
    assert game.events[-1].cut_off and not game.prompter.busy


@pytest.mark.parametrize(
    ("text", "after", "goes_on"), [("green", 0.1, False), ("green", -0.1, True), (PAUSE, 0.1, True)]
)
def test_it_yields_only_to_words_that_were_said_over_it(speaking, text, after, goes_on):
    game = speaking()
    game.emit(ev.Remarked(round=1, text=LONG))
    game.until_speaking()
    start = game.events[-1].t + after
    token = Token(text, start, start + 0.05)
    game.emit(
        ev.TokenAdded(round=1, token=token),
        ev.TokensCommitted(round=1, tokens=(token,), by="speaker"),
    )
    game.prompter.tick()
    assert game.prompter.busy == goes_on


def test_the_switch_cuts_it_off_and_keeps_it_silent(speaking):
    game = speaking()
    game.emit(question(LONG))
    game.until_speaking()
    game.prompter.switch_voice(False)
    game.emit(ev.Remarked(round=1, text="Never said."))
    assert game.of(ev.PromptEnded)[0].cut_off and not game.prompter.busy


@pytest.mark.parametrize("lack", [{"voice": False}, {"output": "unplugged"}])
def test_a_game_that_cannot_speak_makes_no_fuss(speaking, lack):
    game = speaking(**lack)
    game.emit(question("Red?"))
    game.until_quiet()
    assert isinstance(game.events[-1], ev.Asked)


@pytest.mark.parametrize(("text", "said"), [("Red?", "Red?"), (None, "This one?")])
def test_a_study_plays_its_own_prompt_only_for_a_question_without_words(speaking, text, said):
    study = speaking(study=True)
    study.emit(question(text))
    study.prompter.voice_response()
    study.until_speaking()
    assert [prompt.text for prompt in study.of(ev.PromptStarted)] == [said]


@pytest.mark.parametrize("lack", [{"voice": False}, {"output": "unplugged"}])
def test_a_typed_sentence_that_cannot_be_spoken_is_shown(speaking, lack):
    study = speaking(study=True, **lack)
    study.prompter.say_typed("Take your time.")
    study.until_speaking()
    assert study.journal.state.study.prompt.text == "Take your time."
    assert "shows only as text" in study.journal.state.notice.message


def test_the_computers_words_keep_pace_with_its_voice(microphone, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr("pentogame.session.rounds.base.RESULT_SECONDS", 0.1)
    game = Connected(GameSetup(input="typed", seed=4, swap_roles=True, out=tmp_path))
    game.start()
    try:
        wait_until(lambda: game.state.round, "the game")
        game.send(commands.Skip(round=1))
        wait_until(lambda: game.state.round.number == 2 and game.state.study.prompt, "the voice")
        text = game.state.study.prompt.text
        wait_until(lambda: len(game.state.round.steps) >= len(text.split()), "the words")
    finally:
        game.close()
    events = read_log(game.folder).events
    added = [event.token for event in events if isinstance(event, ev.TokenAdded)]
    words = added[: len(text.split())]
    assert [word.text for word in words] == text.split()
    assert all(one.end == pytest.approx(other.start, abs=0.01) for one, other in pairwise(words))
    seconds = len(game_voice().render(text)) / 16000
    assert sum(word.end - word.start for word in words) == pytest.approx(seconds, abs=0.03)
    assert isinstance(events[-1], ev.SessionEnded)
