"""The optional extra `transcribe`: whether its packages are here, and how to get them."""

import shlex
import subprocess
import sys

from pentogame import locations
from pentogame.errors import InputError
from pentogame.speech import packages

ALIGNER = ("pocketsphinx", "anyascii")
WHISPER = (*ALIGNER, "ctranslate2", "huggingface_hub", "safetensors", "tokenizers")


def is_installed(needed: tuple[str, ...]) -> bool:
    return all(map(packages.version, needed))


def install_command() -> str:
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    pip = [sys.executable, "-m", "pip", "install"]
    if not packages.version("pip"):  # `uv tool install` leaves it out
        pip = ["uv", "pip", "install", "--python", sys.executable]
    if not locations.IN_CHECKOUT:
        return join([*pip, "pentogame[transcribe]"])
    checkout = locations.ASSETS.parent
    return join([*pip, "-c", str(checkout / "constraints.txt"), "-e", f"{checkout}[transcribe]"])


def require(needed: tuple[str, ...]) -> None:
    if not is_installed(needed):
        raise InputError(
            f"This needs the optional extra pentogame[transcribe]. To add it: {install_command()}"
        )
