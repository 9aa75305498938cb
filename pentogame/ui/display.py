"""Finds out whether a window can open, before Qt aborts the program because it cannot."""

import os
import re
import subprocess
import sys
from pathlib import Path

_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
}
_UNLOADABLE = r"(lib[\w.+-]+): cannot open shared"
_PATIENCE_SECONDS = 30
# Linux only: elsewhere Qt brings all that it needs. os._exit saves the time of tidying up.
_PROBE = "import os; from PySide6.QtGui import QGuiApplication as A; a = A([]); os._exit(0)"


def display_problem() -> str | None:
    """Say why no window can open, and how to fix that. Returns None if one can."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux":
        return None
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return (
            "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Start pentogame "
            "from a desktop, or connect with `ssh -X`."
        )
    try:
        probe = subprocess.run(
            [sys.executable, "-c", _PROBE],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return "The display does not answer. Check DISPLAY, or log in to the desktop again."
    return _explain(probe.stderr, platform) if probe.returncode else None


def debian_package(library: str) -> str:
    """The package that holds a shared library, by Debian's rule for naming them."""
    name, _, version = library.lower().partition(".so.")
    return _PACKAGES.get(library) or f"{name}{'-' if name[-1].isdigit() else ''}{version}"


def _explain(complaint: str, platform: str) -> str:
    # Qt blames xcb-cursor whatever is wrong, so ask the linker.
    missing = _missing_libraries(platform) or re.findall(_UNLOADABLE, complaint)
    if missing:
        packages = " ".join(dict.fromkeys(map(debian_package, missing)))
        return (
            f"Qt cannot open a window without {', '.join(missing)}. On Debian or Ubuntu, run "
            f"`sudo apt install {packages}`."
        )
    if "could not connect to display" in complaint or "Failed to create wl_display" in complaint:
        display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") or "that is set"
        return (
            f"The display {display} cannot be reached. Start pentogame from a desktop, or "
            "connect with `ssh -X`."
        )
    if platform and "Could not find the Qt platform plugin" in complaint:
        return f"Qt has no platform “{platform}”. Unset QT_QPA_PLATFORM."
    last_words = complaint.strip().splitlines()[-1:] or ["it gave no reason"]
    return f"Qt cannot open a window ({last_words[0]}). Install pentogame again."


def _missing_libraries(platform: str) -> list[str]:
    try:
        import PySide6

        qt = Path(PySide6.__file__).parent / "Qt"
        wayland = os.environ.get("WAYLAND_DISPLAY") and not os.environ.get("DISPLAY")
        plugin = re.split("[:;]", platform)[0] or ("wayland" if wayland else "xcb")
        files = [qt / "lib/libQt6Gui.so.6", qt / f"plugins/platforms/libq{plugin}.so"]
        links = subprocess.run(["ldd", *files], capture_output=True, text=True, errors="replace")
    except (ImportError, OSError):
        return []
    return sorted(set(re.findall(r"(\S+) => not found", links.stdout)))
