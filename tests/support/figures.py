"""Small SVG figures, as a lab might bring."""

SHAPES = {
    "ball": '<circle cx="50" cy="50" r="30" fill="red"/>',
    "roof": '<polygon points="10,60 50,20 90,60" fill="blue"/>',
    "stick": '<rect x="5" y="10" width="10" height="80" fill="green"/>',
    "ring": '<circle cx="50" cy="50" r="40" fill="none" stroke="black" stroke-width="4"/>',
}


def svg(body):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<svg {spaces} viewBox="0 0 100 100">\n{body}\n</svg>\n'


def write_figures(folder, shapes=SHAPES):
    folder.mkdir(parents=True, exist_ok=True)
    for name, body in shapes.items():
        (folder / f"{name}.svg").write_text(svg(body), encoding="utf-8")
    return folder
