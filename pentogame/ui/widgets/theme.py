"""The light and dark themes: colours, type scale and spacing. They follow the system's setting."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

GAP = 12
MARGIN = 20


@dataclass(frozen=True)
class Theme:
    window: str
    card: str
    field: str
    line: str
    edge: str
    text: str
    muted: str
    disabled: str
    accent: str
    on_accent: str
    accent_wash: str
    good: str
    good_wash: str
    warn: str
    warn_wash: str
    bad: str
    bad_wash: str


LIGHT = Theme(
    window="#f1f0ec",
    card="#ffffff",
    field="#f7f6f3",
    line="#e2e0d9",
    edge="#c9c7bf",
    text="#1d2230",
    muted="#626676",
    accent="#4f46e5",
    on_accent="#ffffff",
    accent_wash="#ecebfd",
    good="#15743a",
    good_wash="#e3f5e8",
    warn="#8a5a00",
    warn_wash="#fdf2d7",
    bad="#c2261f",
    bad_wash="#fde9e7",
    disabled="#8b8d97",
)
DARK = Theme(
    window="#14161d",
    card="#1e212b",
    field="#272b37",
    line="#2f3340",
    edge="#474c5e",
    text="#eceef4",
    muted="#a0a5b6",
    accent="#a5a1ff",
    on_accent="#15132f",
    accent_wash="#2b2a52",
    good="#62d48b",
    good_wash="#193527",
    warn="#f3c25e",
    warn_wash="#3a301a",
    bad="#ff8d85",
    bad_wash="#402325",
    disabled="#6f7488",
)

_STYLE = Template("""
QWidget { font-size: 14px; }
QLabel[role="display"] { font-size: 30px; font-weight: 600; }
QLabel[role="title"] { font-size: 20px; font-weight: 600; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="small"] { font-size: 12px; color: $muted; }
QLabel[tone="bad"] { color: $bad; }
QLabel[tone="good"] { color: $good; }
QLabel[tone="accent"] { color: $accent; }
QLabel[tone="warn"] { color: $warn; }
Card { background: $card; border: 1px solid $line; border-radius: 12px; }
Card[tone="accent"] { background: $accent_wash; border-color: $accent; }
Card[tone="good"] { background: $good_wash; border-color: $good; }
Card[tone="warn"] { background: $warn_wash; border-color: $warn; }
Card[tone="bad"] { background: $bad_wash; border-color: $bad; }
QPushButton, QComboBox, QLineEdit {
    min-height: 20px; padding: 6px 12px; color: $text; outline: none;
    background: $card; border: 1px solid $edge; border-radius: 8px;
}
QComboBox, QLineEdit { background: $field; }
QComboBox { padding-right: 2px; combobox-popup: 0; }
QComboBox QLineEdit, QComboBox QLineEdit:focus { border: none; padding: 0; background: none; }
QComboBox::drop-down { border: none; width: 28px; }
QComboBox QAbstractItemView { background: $card; border: 1px solid $edge; outline: none; }
QComboBox QAbstractItemView::item { padding: 6px 8px; }
QComboBox QAbstractItemView::item:selected { background: $accent_wash; color: $text; }
QPushButton:hover, QComboBox:hover { border-color: $muted; }
QPushButton:pressed { background: $line; }
QPushButton:checked { background: $accent_wash; border-color: $accent; color: $accent; }
QPushButton[role="primary"] {
    background: $accent; border-color: $accent; color: $on_accent; font-weight: 600;
}
QPushButton[role="primary"]:hover { border-color: $text; }
QPushButton[role="quiet"] { background: none; border-color: transparent; color: $accent; }
QPushButton[role="quiet"]:hover { background: $accent_wash; }
QPushButton[role="quiet"] { font-size: 13px; padding: 2px 8px; }
QPushButton:focus, QComboBox:focus, QLineEdit:focus {
    border: 2px solid $accent; padding: 5px 11px;
}
QComboBox:focus { padding-right: 1px; }
QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton[role="quiet"]:focus { padding: 1px 7px; }
QPushButton:disabled, QComboBox:disabled, QLineEdit:disabled {
    color: $disabled; background: none; border-color: $line;
}
QPushButton[role="quiet"]:disabled { border-color: transparent; }
QProgressBar { background: $line; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QScrollArea, QScrollArea > .QWidget { background: transparent; border: none; }
QListWidget { background: transparent; border: none; outline: none; }
QListWidget::item { padding: 2px; border: 1px solid transparent; border-radius: 8px; }
QListWidget::item:selected { background: $accent_wash; color: $text; }
QListWidget::item:focus { border-color: $accent; }
QTableView {
    background: transparent; border: none; outline: none;
    selection-background-color: $line; selection-color: $text;
}
QTableView::item:selected:active { background: $accent; color: $on_accent; }
QHeaderView { background: transparent; }
QHeaderView::section {
    padding: 4px 3px; color: $muted; background: $card;
    border: none; border-bottom: 1px solid $line;
}
QMenu { background: $card; border: 1px solid $edge; padding: 4px; }
QMenu::item { padding: 6px 16px; }
QMenu::item:selected { background: $accent_wash; color: $text; }
QScrollBar:vertical { width: 14px; margin-left: 6px; background: transparent; }
QScrollBar:horizontal { height: 14px; margin-top: 6px; background: transparent; }
QScrollBar::handle { background: $edge; border-radius: 4px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar[tone="accent"]::handle { background: $accent; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QAbstractScrollArea::corner { background: transparent; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QToolTip { color: $text; background: $card; border: 1px solid $edge; padding: 4px; }
""")


def theme_of(widget: QWidget) -> Theme:
    """The current theme, for widgets that paint themselves. A change of theme repaints them."""
    return DARK if QApplication.palette(widget).window().color().lightness() < 128 else LIGHT


def apply_theme(app: QApplication, theme: Theme) -> None:
    palette = QPalette(QColor(theme.card), QColor(theme.window))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.card, (role.Base, role.ToolTipBase)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for colour_role in roles:
            palette.setColor(colour_role, QColor(colour))
    app.setPalette(palette)
    app.setStyleSheet(_STYLE.substitute(asdict(theme)))


def follow_system_theme(app: QApplication) -> None:
    def follow(scheme: Qt.ColorScheme) -> None:
        apply_theme(app, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)

    app.setStyle("Fusion")  # the native styles ignore parts of a style sheet
    follow(app.styleHints().colorScheme())
    app.styleHints().colorSchemeChanged.connect(follow)
