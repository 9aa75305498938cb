import io
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from pentogame.errors import InputError
from pentogame.scene import bitmaps
from pentogame.scene.figures import figures_in, read_figures
from tests.support.figures import write_figures
from tests.support.pictures import write_pictures

SAMPLE = Path(__file__).parents[1] / "samples" / "pictures-1"


@pytest.fixture
def folder(tmp_path):
    return write_pictures(tmp_path / "lab")


def shown(folder, name):
    return Image.open(io.BytesIO(read_figures(folder).drawings[name]))


def noise(width, height):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8))


@pytest.mark.parametrize(
    ("name", "image", "colour"),
    [
        ("a.jpg", Image.new("CMYK", (40, 20), (0, 255, 255, 0)), (255, 0, 0)),
        ("a.jpg", Image.new("L", (40, 20), 90), (90, 90, 90)),
        ("a.PNG", Image.new("I;16", (40, 20), 0x4000), (64, 64, 64)),
        ("a.png", Image.new("1", (40, 20), 1), (255, 255, 255)),
        ("a.png", Image.new("RGB", (40, 20), "blue").quantize(), (0, 0, 255)),
        ("a.png", Image.new("LA", (40, 20), (50, 128)), (50, 50, 50, 128)),
        ("a.WebP", Image.new("RGBA", (40, 20), (0, 0, 255, 128)), (0, 0, 255, 128)),
    ],
)
def test_each_kind_of_pixel_keeps_its_colour_and_the_frame(folder, name, image, colour):
    image.save(folder / name)
    assert shown(folder, "a").size == (40, 20)
    assert shown(folder, "a").getpixel((20, 10)) == pytest.approx(colour, abs=4)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_set_upright(folder, orientation):
    image = Image.new("RGB", (60, 30), "white")
    image.paste("black", (0, 0, 20, 10))
    exif = Image.Exif()
    exif[0x0112] = orientation
    image.save(folder / "a.jpg", exif=exif)
    with Image.open(folder / "a.jpg") as saved:
        upright = np.asarray(ImageOps.exif_transpose(saved))
    assert np.array_equal(np.asarray(shown(folder, "a")) > 128, upright > 128)


def test_a_cut_out_is_cropped_to_its_ink(folder):
    image = Image.new("RGBA", (100, 100))
    image.paste("red", (10, 10, 40, 30))
    image.save(folder / "a.png")
    assert shown(folder, "a").size == (30, 20)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_a_session_gets_a_small_copy_of_the_same_family_with_no_camera_data(folder, tmp_path, name):
    exif = Image.Exif()
    exif[0x010F] = "SecretCamera"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    extras = {"exif": exif, "xmp": b"SecretPlace", "comment": "SecretNote", "icc_profile": profile}
    noise(1600, 400).save(folder / name, quality=95, method=0, **extras)
    assert b"Secret" in (folder / name).read_bytes()
    figures = read_figures(write_figures(folder))
    figures.copy_to(tmp_path / "session")
    shutil.rmtree(folder)
    copy = figures_in(tmp_path / "session")
    assert (copy.family, copy.drawings) == (figures.family, figures.drawings)
    assert copy.aliases == figures.aliases
    assert not any(b"Secret" in path.read_bytes() for path in copy.folder.iterdir())
    assert shown(copy.folder, "a").size == (800, 200)
    assert not {"exif", "xmp", "comment", "icc_profile"} & set(shown(copy.folder, "a").info)

    Image.new("RGB", (8, 8)).save(copy.folder / "a.jpg")
    assert figures_in(tmp_path / "session").family != figures.family


def test_a_large_picture_is_reduced_once_and_again_when_it_changes(folder, tmp_path, monkeypatch):
    noise(900, 300).save(folder / "a.png")
    first = read_figures(folder)
    (folder / "b.png").write_bytes((folder / "a.png").read_bytes())
    with monkeypatch.context() as patch:
        patch.delattr(bitmaps, "_reduced")
        assert read_figures(folder).drawings["b"] == first.drawings["a"]
    noise(300, 900).save(folder / "a.png")
    assert shown(folder, "a").height == 800


def png_header(width, height):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT"]
    framed = [struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks]
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def saved(image, kind):
    content = io.BytesIO()
    image.save(content, kind)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not PNG, JPEG or WebP"),
        (saved(noise(9, 9), "GIF"), "not PNG, JPEG or WebP"),
        (png_header(30_000, 30_000), "30,000 by 30,000 pixels"),
        (saved(Image.new("RGBA", (9, 9)), "PNG"), "wholly transparent"),
        *((saved(noise(60, 60), kind)[:1000], "damaged") for kind in ("PNG", "JPEG", "WEBP")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_picture_is_named_with_its_cause(folder, content, cause):
    (folder / "bad.jpg").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.jpg: .*{cause}"):
        read_figures(folder)


def test_too_many_bytes_and_two_files_with_one_stem_are_refused(folder):
    with (folder / "huge.png").open("wb") as file:
        file.truncate(bitmaps.MAX_BYTES + 1)
    with pytest.raises(InputError, match=r"huge\.png: larger than 100 MB"):
        read_figures(folder)
    (folder / "Dog.svg").touch()
    with pytest.raises(InputError, match="name one figure"):
        read_figures(folder)


def test_names_are_read_as_a_spreadsheet_saves_them_and_leave_the_family_alone(folder):
    family = read_figures(folder).family
    (folder / "names.csv").unlink()
    table = (
        "My names\r\nCredit;Picture;Names;Name 2\r\nme;DOG.jpg;dog, pup;hound\r\n;;;\r\n;car;;\r\n"
    )
    (folder / "Names.CSV").write_bytes(table.encode("utf-8-sig"))
    figures = read_figures(folder)
    assert (figures.family, figures.aliases) == (family, {"dog": ("dog", "pup", "hound")})


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("picture,names\ndog,dog\nfox,fox\n", "row 3, column picture: .* called 'fox'"),
        ("file,names\ndog,dog\n", "lacks picture"),
        ("picture,names\ndog,dog,puppy\n", "row 2: .*double quotes"),
        (f"picture,names\ndog,{'x' * 201}\n", "200 characters"),
    ],
)
def test_a_mistake_in_the_names_is_refused_with_its_place(folder, table, cause):
    (folder / "names.csv").write_text(table)
    with pytest.raises(InputError, match=cause):
        read_figures(folder)


def test_a_stored_copy_keeps_its_family():
    figures = read_figures(SAMPLE)
    assert figures.family == "figures-09be385a9d"
    assert figures.aliases["shoe"] == ("shoe", "penny loafer")
