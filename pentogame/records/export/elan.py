"""Writing a sheet as an ELAN file (EAF 3.0), and reading the tiers of any."""

import re
from datetime import datetime
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree as xml

from pentogame.errors import InputError
from pentogame.records.export.sheets import Sheet
from pentogame.records.textgrids import Interval, Tier
from pentogame.storage import read_text

_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
_NO_DATE = "1970-01-01T00:00:00+00:00"  # the format demands one
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def eaf_bytes(sheet: Sheet, audio_name: str | None, *, dated: bool = True) -> bytes:
    """Return the sheet as an ELAN file.

    The link to the audio is relative, so it survives a move and names no home directory.
    """
    now = datetime.now().astimezone().isoformat(timespec="seconds") if dated else _NO_DATE
    root = xml.Element(
        "ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="pentogame", DATE=now, FORMAT="3.0", VERSION="3.0"
    )
    header = xml.SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if audio_name:
        link = {
            "MEDIA_URL": f"file:///{quote(audio_name)}",
            "RELATIVE_MEDIA_URL": f"./{audio_name}",
        }
        xml.SubElement(header, "MEDIA_DESCRIPTOR", link, MIME_TYPE="audio/x-wav")
    order = xml.SubElement(root, "TIME_ORDER")
    slots: list[tuple[int, int]] = []
    for name, intervals in sheet.tiers.items():
        tier = xml.SubElement(root, "TIER", LINGUISTIC_TYPE_REF="default-lt", TIER_ID=name)
        for interval in intervals:
            slot = len(slots) + 1
            slots += [(interval.start, slot), (interval.end, slot + 1)]
            annotation = xml.SubElement(
                xml.SubElement(tier, "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{len(slots) // 2}",
                TIME_SLOT_REF1=f"ts{slot}",
                TIME_SLOT_REF2=f"ts{slot + 1}",
            )
            xml.SubElement(annotation, "ANNOTATION_VALUE").text = _NOT_IN_XML.sub(
                " ", interval.text
            )
    for time, slot in sorted(slots):
        xml.SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{slot}", TIME_VALUE=str(time))
    xml.SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(slots) // 2)
    kind = {"LINGUISTIC_TYPE_ID": "default-lt", "TIME_ALIGNABLE": "true"}
    xml.SubElement(root, "LINGUISTIC_TYPE", kind, GRAPHIC_REFERENCES="false")
    xml.indent(root, "    ")
    return bytes(xml.tostring(root, "UTF-8", xml_declaration=True))


def read_eaf(path: Path) -> list[Tier]:
    """Read an ELAN file's tiers. One whose annotations lack their own times counts as points."""
    try:
        root = xml.fromstring(read_text(path))
    except xml.ParseError as error:
        raise InputError(f"{path}: damaged XML: {error}") from error
    if root.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"{path}: not an ELAN file")
    times = {}
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]"):
        name = slot.get("TIME_SLOT_ID")
        value = slot.attrib["TIME_VALUE"].strip()
        if not re.fullmatch(r"\d{1,13}", value):
            raise InputError(f"{path}, time slot {name}: {value[:40]!r} is not in milliseconds")
        times[name] = int(value) / 1000
    return [_tier(tier, times) for tier in root.iterfind("TIER")]


def _tier(tier: xml.Element, times: dict[str | None, float]) -> Tier:
    name = tier.get("TIER_ID", "")
    intervals = []
    for annotation in tier.iterfind("ANNOTATION/*"):
        start = times.get(annotation.get("TIME_SLOT_REF1"))
        end = times.get(annotation.get("TIME_SLOT_REF2"))
        if start is None or end is None:
            return Tier(name, [], points=True)
        intervals.append(Interval(start, end, annotation.findtext("ANNOTATION_VALUE", "")))
    return Tier(name, intervals)
