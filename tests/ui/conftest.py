import pytest

from pentogame.ui.widgets.theme import LIGHT, apply_theme


@pytest.fixture(scope="session", autouse=True)
def themed(qapp):
    qapp.setStyle("Fusion")
    apply_theme(qapp, LIGHT)


@pytest.fixture
def shown(qtbot):
    """Shows a widget as the active window, so that shortcuts and the focus work."""

    def show(widget, size=(1240, 700)):
        qtbot.addWidget(widget)
        widget.resize(*size)
        with qtbot.waitActive(widget):
            widget.show()
            widget.activateWindow()
        return widget

    return show
