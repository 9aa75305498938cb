"""Bitmaps of one colour each, with a table of names, as a lab might bring."""

from PIL import Image

COLOURS = {"dog.JPG": "red", "shoe.png": "blue", "car.webp": "green", "猫.jpeg": "yellow"}
NAMES = 'picture,names\ndog,"dog, spaniel"\nshoe.png,shoe; penny loafer\ncar,car\n猫,cat\n'


def write_pictures(folder, names=NAMES):
    folder.mkdir(parents=True, exist_ok=True)
    for name, colour in COLOURS.items():
        Image.new("RGB", (120, 80), colour).save(folder / name)
    if names:
        (folder / "names.csv").write_text(names, encoding="utf-8")
    return folder
