"""The toolkit's map archives. Only `territory.xml` is read, and nothing is unpacked to disk."""

from __future__ import annotations

import os
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree

from buckshot.common.errors import FileFormatError
from buckshot.common.storage import MEGABYTE, PathLike, prefixed_errors

MAX_ARCHIVE_BYTES = 32 * MEGABYTE
MAX_XML_BYTES = 2 * MEGABYTE

_MEMBER = "territory.xml"
_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)


def is_archive(path: PathLike) -> bool:
    if not isinstance(path, str | os.PathLike) or not Path(path).is_file():
        return False
    return Path(path).suffix.lower() == ".zip" or zipfile.is_zipfile(path)


def read(path: PathLike) -> dict[str, Any]:
    """Return the archive's map in the form of `Map.to_dict`, not yet validated."""
    with prefixed_errors(str(path)):
        root = _parse(_unpack(Path(path)))
        title = "".join(letter for letter in Path(path).stem if letter.isprintable()).strip()
        return {"name": title[:40] or "Custom", **_fields(root)}


def _unpack(path: Path) -> bytes:
    if path.stat().st_size > MAX_ARCHIVE_BYTES:
        raise FileFormatError(f"it is larger than the limit of {MAX_ARCHIVE_BYTES // MEGABYTE} MB")
    try:
        with zipfile.ZipFile(path) as archive, archive.open(_find_member(archive).filename) as file:
            return file.read(MAX_XML_BYTES)
    except FileFormatError:
        raise
    except RuntimeError:
        raise FileFormatError(f"{_MEMBER} is encrypted, or packed in an unknown way") from None
    except _READ_ERRORS as error:
        raise FileFormatError(f"it is cut off, damaged or not a zip archive ({error})") from None


def _find_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    # Zipping a folder, rather than its contents, puts the file one level down.
    found = [each for each in archive.infolist() if PurePosixPath(each.filename).name == _MEMBER]
    if not found:
        raise FileFormatError(f"it holds no {_MEMBER}")
    member = min(found, key=lambda each: len(each.filename))
    if member.file_size > MAX_XML_BYTES:
        raise FileFormatError(
            f"{_MEMBER} is larger than the limit of {MAX_XML_BYTES // MEGABYTE} MB"
        )
    # zipfile unpacks the other methods without a bound, whatever size the archive declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FileFormatError(f"{_MEMBER} must be stored or deflated, as in an ordinary zip")
    return member


def _parse(data: bytes) -> ElementTree.Element:
    # Entities can expand to any size. Dropping zero bytes finds them in UTF-16 too.
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise FileFormatError(f"{_MEMBER} declares entities, which a map may not")
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise FileFormatError(f"{_MEMBER} is cut off or is not valid XML: {error}") from None
    if root.tag != "ruleset":
        raise FileFormatError(f"{_MEMBER} must start with <ruleset>, not <{root.tag}>")
    return root


def _fields(root: ElementTree.Element) -> dict[str, Any]:
    continents: dict[str, str] = {}
    for element in root.iter("continent"):
        if (name := _attribute(element, "name")) in continents:
            raise FileFormatError(f"the continent {name} is given twice")
        continents[name] = _attribute(element, "value")
    territories: list[dict[str, Any]] = [
        {
            "name": _attribute(element, "name"),
            "continent": _attribute(element, "continent"),
            "neighbours": _texts(element, "neighbor"),
        }
        for element in root.iter("territory")
    ]
    # The toolkit orders continents by their first territories, not by their own elements.
    order = [*(territory["continent"] for territory in territories), *continents]
    continents = {name: continents[name] for name in order if name in continents}
    fields: dict[str, Any] = {"continents": continents, "territories": territories}
    for key, tag in (("pictures", "picture"), ("set_values", "card")):
        if texts := _texts(root, tag):
            fields[key] = texts
    if increases := _texts(root, "increase"):
        fields["set_increment"] = increases[0]
    return fields


def _attribute(element: ElementTree.Element, name: str) -> str:
    if name not in element.attrib:
        which = f"the <{element.tag}> {element.get('name')}" if element.get("name") else None
        raise FileFormatError(f'{which or f"a <{element.tag}>"} has no "{name}"')
    return element.attrib[name].strip()


def _texts(parent: ElementTree.Element, tag: str) -> list[str]:
    return [(element.text or "").strip() for element in parent.iter(tag)]
