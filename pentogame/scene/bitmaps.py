"""Reads a PNG, JPEG or WebP file into a small, upright sRGB copy that holds nothing but pixels."""

import hashlib
import io
import struct
import warnings
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pentogame.errors import InputError
from pentogame.locations import data_folder
from pentogame.storage import read_bytes, replace_file

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
MAX_BYTES = 100_000_000
MAX_PIXELS = 65_000_000
LONGEST_SIDE = 800

_JPEG_START = b"\xff\xd8\xff"
_PNG_START = b"\x89PNG"
_JPEG_QUALITY = 90
_LEAST_BYTES_CACHED = 200_000
# Rename it whenever a copy would come out differently.
_CACHE_FOLDER = "reduced-pictures-1"
_MOST_REMEMBERED = 5000
_ORIENTATION_TAG = 0x0112
# What Pillow's readers raise for a damaged file.
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, IndexError, TypeError, struct.error)


class Bitmap(NamedTuple):
    original: str
    """The SHA-256 of the lab's file."""
    copy: bytes


def suffix_of(content: bytes) -> str:
    """The ending for a figure's file: a bitmap's copy, or else SVG."""
    if content.startswith(_JPEG_START):
        return ".jpg"
    return ".png" if content.startswith(_PNG_START) else ".svg"


def read_bitmap(path: Path) -> Bitmap:
    """A file that has not changed is read only once, since a study asks for it many times."""
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return _read(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=_MOST_REMEMBERED)
def _read(path: Path, version: tuple[int, ...]) -> Bitmap:
    content = read_bytes(path, MAX_BYTES)
    digest = hashlib.sha256(content).hexdigest()
    cached = data_folder() / _CACHE_FOLDER / digest
    with suppress(OSError):
        return Bitmap(digest, cached.read_bytes())
    try:
        copy = _reduced(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except _DAMAGE as error:
        raise InputError(f"{path}: the picture is damaged: {error}") from error
    if len(content) >= _LEAST_BYTES_CACHED:
        with suppress(OSError):  # the next opening is then as slow as this one
            replace_file(cached, copy)
    return Bitmap(digest, copy)


def _opened(content: bytes) -> "Image":
    """Read the header alone. The first bytes decide the format, since endings are often wrong."""
    from PIL import JpegImagePlugin, PngImagePlugin, WebPImagePlugin

    file = io.BytesIO(content)
    if content.startswith(_JPEG_START):
        return JpegImagePlugin.JpegImageFile(file)
    if content.startswith(_PNG_START):
        return PngImagePlugin.PngImageFile(file)
    if content[8:12] == b"WEBP":
        return WebPImagePlugin.WebPImageFile(file)
    raise InputError("it is not PNG, JPEG or WebP, whatever its name says. Save it as one of them.")


def _reduced(content: bytes) -> bytes:
    from PIL import Image

    warnings.filterwarnings("ignore", module="PIL")  # of damaged camera data, which is dropped
    limit = f"a picture may have {MAX_PIXELS // 10**6} million at most. Scale it down."
    try:
        image = _opened(content)
    except Image.DecompressionBombError as error:
        raise InputError(f"it has too many pixels: {limit}") from error
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise InputError(f"it has {width:,} by {height:,} pixels, and {limit}")
    scale = min(LONGEST_SIDE / max(width, height), 1)
    # A JPEG can be decoded at a half, a quarter or an eighth of its size, which is far quicker.
    image.draft(None, (max(round(width * scale), 1), max(round(height * scale), 1)))
    image.load()
    turn = _turn(image)
    profile = image.info.get("icc_profile")
    is_photograph = image.format != "PNG" or scale < 1
    image = _with_eight_bits(image)
    if image.mode == "RGBA":
        ink = image.getbbox()
        if ink is None:
            raise InputError("it is wholly transparent")
        image = image.crop(ink)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    image = _in_srgb(image, profile)
    if turn is not None:
        image = image.transpose(Image.Transpose(turn))
    image.info = {}  # Pillow would pass on a comment and the colour profile
    copy = io.BytesIO()
    if is_photograph and image.mode == "RGB":
        image.save(copy, "JPEG", quality=_JPEG_QUALITY)
    else:
        image.save(copy, "PNG")
    return copy.getvalue()


def _turn(image: "Image") -> int | None:
    """What sets the picture upright. `exif_transpose` would fail on other tags that are damaged."""
    from PIL.Image import Transpose

    turns = {
        2: Transpose.FLIP_LEFT_RIGHT,
        3: Transpose.ROTATE_180,
        4: Transpose.FLIP_TOP_BOTTOM,
        5: Transpose.TRANSPOSE,
        6: Transpose.ROTATE_270,
        7: Transpose.TRANSVERSE,
        8: Transpose.ROTATE_90,
    }
    try:
        return turns.get(image.getexif().get(_ORIENTATION_TAG, 1))
    except _DAMAGE:
        return None


def _with_eight_bits(image: "Image") -> "Image":
    """As L, RGB or CMYK, or as RGBA if some of it is transparent."""
    import numpy as np
    from PIL import Image

    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        levels = np.asarray(image)
        clear = image.info.get("transparency")
        image = Image.fromarray((levels >> 8).astype(np.uint8))
        if clear is not None:
            image.putalpha(Image.fromarray(levels != clear))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        is_opaque = image.getchannel("A").getextrema() == (255, 255)
        return image.convert("RGB") if is_opaque else image
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def _in_srgb(image: "Image", profile: bytes | None) -> "Image":
    from PIL import ImageCms

    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile:
        with suppress(ImageCms.PyCMSError):  # viewers too ignore a profile that does not fit
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
            return converted or image
    return image.convert(mode)
