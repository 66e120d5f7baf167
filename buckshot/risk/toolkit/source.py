"""Compiling an agent file, with a hint if it seems to be written in Python 2."""

from __future__ import annotations

import re
import warnings
from pathlib import Path
from types import CodeType

from buckshot.common.errors import FileFormatError
from buckshot.common.storage import read_text

PYTHON_2_ADVICE = "This looks like Python 2: convert the file to Python 3 (see docs/guide/risk.md)"

_PYTHON_2_SYNTAX = re.compile(
    r"""(^|:)\s*(print|exec)\s+[^\s(=] | ^\s*print["'] | ^\s*except\s+[^:]+,\s*\w+\s*:
    | ^\s*raise\s+\w+\s*, | <> | `.+` | \b\d+L\b | \b0\d+\b | \bur["'] | \blambda\s*\(
    | ^\s*def\s+\w+\((.*,\s*)?\(""",
    re.VERBOSE,
)
_PYTHON_2_FAILURE = re.compile(
    r"""name\ '(xrange|unicode|basestring|long|raw_input|reduce|cmp|execfile|unichr|file)'
    | attribute\ '(iter(items|keys|values)|has_key|maxint|izip|imap)'
    | module\ named\ '(cPickle|Queue|Tkinter|StringIO|cStringIO|ConfigParser|__builtin__|sets)'
    | '(dict_keys|dict_values|dict_items|map|filter|zip)'\ (object|has\ no)
    | Missing\ parentheses\ in\ call""",
    re.VERBOSE,
)


def compile_agent(path: Path) -> CodeType:
    """Compile the file without running it, or raise an error that names the invalid line."""
    text = read_text(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return compile(text, str(path), "exec", dont_inherit=True)
    except SyntaxError as error:
        line = "".join(text.split("\n")[(error.lineno or 1) - 1 :][:1])
        is_old = isinstance(error, TabError) or _PYTHON_2_SYNTAX.search(line)
        message = f"{path}, line {error.lineno}: {error.msg}\n    {line.strip()[:200]}"
        raise FileFormatError(f"{message}\n{PYTHON_2_ADVICE}" if is_old else message) from None
    except (RecursionError, MemoryError):
        raise FileFormatError(f"{path} is nested too deeply for Python to compile") from None


def suggests_python_2(error: BaseException) -> bool:
    return _PYTHON_2_FAILURE.search(str(error)) is not None
