import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QLabel

from pentogame.game import events as ev
from pentogame.session import commands
from pentogame.session.play.setup import GameSetup
from pentogame.session.protocol import LearntWord
from pentogame.ui.play.play_screen import PlayScreen
from tests.ui.streams import Stream

Key = Qt.Key


@pytest.fixture
def screen(shown):
    screen = shown(PlayScreen())
    screen.prepare(GameSetup())
    screen.sent = []
    screen.commanded.connect(screen.sent.append)
    return screen


@pytest.fixture
def press(qtbot):
    return lambda *key: qtbot.keyClick(QApplication.focusWidget(), *key)


def test_keys_answer_only_an_open_question(screen, press):
    game = Stream()
    screen.show_state(game.state)
    press(Key.Key_N)
    assert not screen.sent
    assert not screen.prompt.yes.isVisible()
    screen.show_state(game.emit(ev.Asked, piece="p2"))
    for key in (Key.Key_Y, Key.Key_Return, Key.Key_N, Key.Key_Escape):
        press(key)
    screen.prompt.no.click()
    assert screen.sent == [
        commands.Answer(round=1, yes=yes) for yes in (True, True, False, False, False)
    ]


def test_enter_on_the_no_button_means_no(screen, press):
    screen.show_state(Stream().emit(ev.Asked, piece="p2"))
    screen.prompt.no.setFocus()
    press(Key.Key_Return)
    assert screen.sent == [commands.Answer(round=1, yes=False)]


def test_the_question_is_in_the_games_language(screen):
    screen.prepare(GameSetup(language="de"))
    screen.show_state(Stream(language="de").emit(ev.Asked, piece="p2"))
    prompt = screen.prompt
    assert (prompt.title.text(), prompt.yes.text()) == ("Dieses hier?", "Ja")


def test_typing_sends_the_whole_box_and_no_letter_is_a_shortcut(screen, press):
    screen.show_state(Stream("typed").emit(ev.Asked, piece="p2"))
    for key in ("s", "n", Key.Key_Return):
        press(key)
    assert screen.sent == [
        commands.Type(round=1, text="s"),
        commands.Type(round=1, text="sn"),
        commands.Type(round=1, text="sn", final=True),
    ]
    assert screen.text_box.text() == ""


def test_typing_reaches_the_box_from_a_button(screen, press):
    screen.show_state(Stream("typed").state)
    screen.header.skip.setFocus()
    press("r")
    press("e")
    assert screen.sent[-1] == commands.Type(round=1, text="re")


def test_late_typing_does_not_spill_into_the_next_round(screen, press):
    game = Stream("typed")
    screen.show_state(game.state)
    press("a")
    screen.show_state(game.find())
    press("b")
    screen.show_state(game.begin("p2"))
    press("c")
    assert screen.sent == [commands.Type(round=1, text="a"), commands.Type(round=2, text="c")]


@pytest.mark.parametrize("source", ["mic", "typed"])
def test_pausing_hides_the_board(screen, press, source):
    game = Stream(source)
    screen.show_state(game.state)
    press(Key.Key_P, Qt.KeyboardModifier.ControlModifier)
    screen.show_state(game.emit(ev.Paused))
    assert screen.board.picture is None
    press(Key.Key_Space)
    screen.show_state(game.emit(ev.Resumed))
    assert screen.board.picture.target == "p1"
    press(Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    assert screen.sent == [
        commands.Pause(on=True),
        commands.Pause(on=False),
        commands.Skip(round=1),
    ]


def test_a_lost_microphone_offers_typing(screen):
    screen.show_state(Stream().emit(ev.Paused, reason="microphone"))
    assert screen.prompt.use_typing.isVisible()
    screen.prompt.use_typing.click()
    assert screen.sent == [commands.UseTyping()]


def test_a_notice_is_plain_text_and_stays_dismissed(screen):
    game = Stream()
    screen.show_state(game.emit(ev.Notice, kind="microphone", message="<h1>Gone</h1>"))
    assert screen.banner.isVisible()
    assert {label.textFormat() for label in screen.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }
    screen.banner.dismiss.click()
    screen.show_state(game.say("red"))
    assert not screen.banner.isVisible()


@pytest.mark.parametrize("kind", ["digital-silence", "recording-failed"])
def test_only_the_warning_of_silence_goes_with_the_next_word(screen, kind):
    game = Stream()
    screen.show_state(game.say("the"))
    screen.show_state(game.emit(ev.Notice, kind=kind, message="Trouble"))
    assert screen.banner.isVisible()
    screen.show_state(game.say("red"))
    assert screen.banner.isVisible() == (kind != "digital-silence")


def test_a_notice_begins_with_a_capital_unless_with_a_path(screen):
    for message, shown in [("no sound", "No sound"), ("pilot/model: bad", "pilot/model: bad")]:
        screen.show_state(Stream().emit(ev.Notice, kind="no-voice", message=message))
        assert screen.banner.message.text() == shown


def test_it_says_what_is_recorded_and_audio_can_be_turned_off(screen, tmp_path):
    bar = screen.input_bar
    screen.show_state(Stream().state)
    bar.show_capture(True, tmp_path, lambda: 0.0)
    assert (bar.source.text(), bar.recording.text()) == (
        "Vosk 0.3 · Desk microphone",
        "● Recording",
    )
    bar.audio.click()
    assert screen.sent == [commands.RecordAudio(on=False)]
    bar.show_capture(False, tmp_path, lambda: 0.0)
    assert "words only" in bar.recording.text()


def test_one_word_or_all_can_be_forgotten(screen, press):
    game = Stream()
    learnt = [LearntWord(w, "pentomino", game.scene.pieces[0], 2) for w in ("ship", "rocket")]
    screen.show_state(game.state, learnt)
    screen.learnt.words.setFocus()
    screen.learnt.words.setCurrentRow(1)
    press(Key.Key_Delete)
    screen.learnt.forget_all.click()
    screen.learnt.forget_all.click()
    assert screen.sent == [commands.Forget(word="rocket"), commands.Forget()]


def test_long_names_and_notices_fit_a_small_laptop(qtbot, screen):
    game = Stream("typed", rounds=1000)
    game.emit(ev.Notice, kind="model", message="/a-long-folder" * 12 + " is no model. " * 8)
    game.say("x" * 500)
    learnt = [LearntWord(f"w{i}" * 40, "pentomino", game.scene.pieces[0], 2) for i in range(99)]
    screen.show_state(game.emit(ev.Asked, piece="p2"), learnt)
    qtbot.wait(20)
    assert screen.size().toTuple() == (1240, 700)


def test_nothing_is_repainted_without_a_change(qapp, qtbot, screen, tmp_path):
    painted = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.append(watched)
            return False

    state, watcher = Stream().say("red", p1=0.5), Watcher()
    screen.show_state(state)
    screen.input_bar.show_capture(True, tmp_path, lambda: 0.3)
    qtbot.wait(400)
    qapp.installEventFilter(watcher)
    screen.show_state(state)
    screen.input_bar.show_capture(True, tmp_path, lambda: 0.3)
    qtbot.wait(200)
    qapp.removeEventFilter(watcher)
    assert painted == []
