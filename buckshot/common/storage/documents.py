"""Documents: JSON files that start with their format and version."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from buckshot.common import shapes
from buckshot.common.errors import FileFormatError, quoted, shortened
from buckshot.common.storage.json_text import parse_object
from buckshot.common.storage.paths import PathLike
from buckshot.common.storage.reading import MAX_TEXT_BYTES, read_text
from buckshot.common.storage.writing import write_text


class Document(NamedTuple):
    """A stored JSON object: the version it was written in, and every other field."""

    version: int
    body: dict[str, Any]


def write_document(path: PathLike, kind: str, version: int, body: Mapping[str, Any]) -> None:
    """Store `body` as a JSON object that starts with its format and version."""
    document = {"format": f"buckshot-{kind}", "version": version, **body}
    write_text(path, json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_document(
    path: PathLike,
    kind: str,
    newest: int,
    *,
    header_optional: bool = False,
    limit: int = MAX_TEXT_BYTES,
) -> Document:
    """Read a document of one kind, in any version from 1 to `newest`.

    With `header_optional`, for files that people write by hand, a missing format means this kind
    and a missing version means 1.
    """
    body = parse_object(read_text(path, limit=limit), path)
    expected = f"buckshot-{kind}"
    found = body.pop("format", expected if header_optional else None)
    written = body.pop("version", 1 if header_optional else None)
    if found is None:
        raise FileFormatError(f'{path} is not a {expected} file: it has no "format"')
    if found != expected:
        raise FileFormatError(f"{path} is a {shortened(str(found))} file, not a {expected} file")
    return Document(check_version(path, kind, newest, written), body)


@contextlib.contextmanager
def loading(
    path: PathLike,
    kind: str,
    newest: int,
    shape: Any = dict,
    *,
    problem: str = "is damaged",
    **options: Any,
) -> Iterator[Any]:
    """Provide a document's body, parsed by `shape`. `options` are those of `read_document`.

    A `ValueError` from the shape or the block becomes `FileFormatError("{path} {problem}: ...")`:

        with storage.loading(path, "batch", _VERSION, {"rules": Rules.from_dict}) as body:
            return cls(body["rules"])
    """
    body = read_document(path, kind, newest, **options).body
    with prefixed_errors(f"{path} {problem}" if problem else str(path)):
        yield shapes.parse(body, shape)


@contextlib.contextmanager
def prefixed_errors(prefix: str) -> Iterator[None]:
    """Turn a `ValueError` in the block into `FileFormatError("{prefix}: ...")`."""
    try:
        yield
    except ValueError as error:
        raise FileFormatError(f"{prefix}: {error}") from None


def check_version(source: PathLike, kind: str, newest: int, written: object) -> int:
    """Return a stored version number, or raise if it is malformed or above `newest`.

    `source` is the subject of the message: a path, or words such as "an editor's metadata".
    """
    # People write it as "1", and some programs as 1.0.
    if not (digits := re.fullmatch(r"([1-9][0-9]{0,17})(\.0)?", str(written).strip())):
        raise FileFormatError(
            f'{source} needs a "version" that is a whole number from 1, not {quoted(written)}'
        )
    if (version := int(digits[1])) > newest:
        raise FileFormatError(
            f"{source} is in version {version} of buckshot-{kind}, and this release reads up to "
            f"version {newest}: upgrade buckshot-workbench"
        )
    return version
