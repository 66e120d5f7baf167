"""`cached`: keeps the result of a slow, seeded call on disk, so that a notebook reopens at once."""

from __future__ import annotations

import functools
import hashlib
import inspect
import json
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from pandas import DataFrame

from buckshot.analysis.batches.files import parse_batch
from buckshot.analysis.batches.results import Batch, stored_form
from buckshot.analysis.sensitivity.results import Sensitivity
from buckshot.common import storage
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.common.usage import recorded
from buckshot.studies.calls import describe_call
from buckshot.studies.stored import as_json, result_paths

_P = ParamSpec("_P")
_R = TypeVar("_R")

_FILE_VERSION = 1
_READERS: dict[str, Callable[[Any], Any]] = {
    "batch": lambda body: Batch(**parse_batch(body)),
    "sensitivity": Sensitivity.from_dict,
    "frame": lambda body: DataFrame(body["data"], body["index"], body["columns"]),
    "json": lambda body: body,
}


def cached(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Wrap a function so that a call which has been made before reads its result from disk.

    The project's notebooks come with their results. Any other call is computed and then stored in
    the user's data folder. `describe_call` says what makes two calls the same.
    """
    if not inspect.isfunction(function):
        raise BuckshotError(f"cached takes a function, as in cached(bs.batch), unlike {function!r}")

    @functools.wraps(function)
    def wrapper(*args: _P.args, **kwargs: _P.kwargs) -> Any:
        call, conditions = describe_call(function, args, kwargs)
        digest = hashlib.sha256(conditions.encode()).hexdigest()[:16]
        own, shipped = result_paths("results", f"{function.__name__.strip('<>')}-{digest}")
        if not own.exists() and shipped.exists():
            return read_result(shipped)
        if not own.exists():
            storage.check_outputs([own])
            kind, body = _encode(function(*args, **kwargs))
            header = {"format": "buckshot-result", "version": _FILE_VERSION, "call": call}
            text = json.dumps({**header, "type": kind, "result": body}) + "\n"
            storage.save_or_rescue(own, lambda path: storage.write_text(path, text))
        try:
            return read_result(own)
        except FileFormatError as error:
            raise FileFormatError(f"{error}. Delete that file to compute it again") from None

    return recorded(wrapper)


def read_result(path: storage.PathLike) -> Any:
    """Return the result in one of `cached`'s files."""
    shape = {"call": str, "type": str, "result": object}
    with storage.loading(path, "result", _FILE_VERSION, shape) as body:
        try:
            return _READERS[body["type"]](body["result"])
        except (KeyError, TypeError):
            raise ValueError(f"its result is not of the type {body['type']!r}") from None


def _encode(result: object) -> tuple[str, Any]:
    if isinstance(result, Batch):
        return "batch", stored_form(result)
    if isinstance(result, Sensitivity):
        return "sensitivity", result.to_dict()
    if isinstance(result, DataFrame):
        return "frame", json.loads(result.to_json(orient="split", double_precision=6))
    return "json", as_json(result)
