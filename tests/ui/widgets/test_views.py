import pytest
from PySide6.QtGui import QColor, QTextDocument

from pentogame.game import events as ev
from pentogame.ui.widgets.meter import MeterView
from pentogame.ui.widgets.parts import ConfirmButton, ElidedLabel
from pentogame.ui.widgets.plots import BeliefPlot
from pentogame.ui.widgets.theme import DARK, LIGHT
from pentogame.ui.widgets.transcript import TranscriptView, shade
from tests.ui.streams import Stream


def contrast(one, other):
    def luminance(colour):
        channels = QColor(colour).getRgbF()[:3]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_text_is_legible_on_every_surface(theme):
    washes = (theme.accent_wash, theme.good_wash, theme.warn_wash, theme.bad_wash)
    for surface in (theme.window, theme.card, theme.field, *washes):
        for ink in (theme.text, theme.muted, theme.accent, theme.bad):
            assert contrast(ink, surface) >= 4.5, (ink, surface)
    assert contrast(theme.on_accent, theme.accent) >= 4.5


def test_the_transcript_shows_pauses_open_words_and_what_each_told(shown):
    game, view = Stream(), shown(TranscriptView(), (400, 80))
    game.say("the")
    game.say("red", p1=0.6)
    game.say("<sil>")
    game.say("<sil>")
    view.show_round(game.say("snake", p1=0.05, p2=0.8, commit=False).round)
    the, red, pause, snake = view.chips
    assert (pause.pauses, red.committed, snake.committed) == (2, True, False)
    assert shade(the.telling, LIGHT).hslSaturation() == 0
    assert shade(red.telling, LIGHT).hslHue() > 100
    assert shade(snake.telling, LIGHT).hslHue() < 20
    view.show_round(game.emit(ev.TokenRevoked, text="snake").round)
    assert view.accessibleDescription() == "the red"


def test_a_long_transcript_keeps_its_latest_word_in_view(shown):
    def ending_in(word):
        game, view = Stream(), shown(TranscriptView(), (300, 70))
        for _ in range(200):
            game.say("and")
        view.show_round(game.say(word).round)
        return view.grab().toImage()

    assert ending_in("red") != ending_in("blue")


def test_the_plot_ends_on_the_share_that_the_board_shows(shown):
    game, plot = Stream(), shown(BeliefPlot(), (400, 150))
    game.say("red", p1=0.3, p2=0.6)
    plot.show_round(game.emit(ev.Picked, piece="p2").round)
    assert plot.lines[0] == pytest.approx([1 / 15, 0.75])


def test_the_meter_polls_only_while_in_view(qtbot, shown):
    meter, polls = shown(MeterView(), (140, 14)), []
    meter.watch(lambda: polls.append(1) or 0.5)
    qtbot.waitUntil(lambda: meter.lit == 10)
    meter.hide()
    polls.clear()
    qtbot.wait(150)
    assert not polls


def test_markup_in_a_tooltip_stays_text():
    text, tooltip = "<b>Ann</b> & <img src='x'>", QTextDocument()
    tooltip.setHtml(ElidedLabel(text).toolTip())
    assert tooltip.toPlainText() == text


def test_only_the_second_press_confirms():
    done = []
    button = ConfirmButton("Forget", "Really?", lambda: done.append(1))
    button.click()
    assert (button.text(), done) == ("Really?", [])
    button.click()
    assert (button.text(), done) == ("Forget", [1])
