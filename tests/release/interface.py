"""Describe the public interface, and compare it with a release's.

At a release, add its newly documented names to `names.json` and `risktools.json` as keys, and run
`python -m tests.release.interface` to rewrite those two files and `commands.json`.
"""

import contextlib
import dis
import enum
import functools
import inspect
import io
import json
import pkgutil
import random
import re
import runpy
import sys
import tempfile
import warnings
from pathlib import Path
from unittest import mock

HERE = Path(__file__).parent
PROGRAMS = ("buckshot", "buckshot.studies", "buckshot.notebooks.refresh")
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")

AGENT_FILE = """
import json, pathlib, runpy
interface = runpy.run_path({source!r})
described = interface["describe_names"](interface["stored"]("risktools"))
pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(described))

def getAction(state, time_left=None):
    import risktools
    return risktools.getAllowedActions(state)[0]
"""


def stored(name):
    return json.loads((HERE / f"{name}.json").read_text(encoding="utf-8"))


def store(name, entries):
    """Write a dictionary with one entry a line, so that its changes are easy to review."""
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (HERE / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def parameters(function):
    """Return [name, kind, default] for each parameter. Only a plain default is written out."""
    described = []
    for each in inspect.signature(function).parameters.values():
        is_plain = type(each.default) in (type(None), bool, int, float, str) or each.default == ()
        default = repr(each.default) if is_plain else "optional"
        if each.default is each.empty and not each.kind.name.startswith("VAR_"):
            default = "required"
        if each.name not in ("self", "cls", "_cls"):
            described.append([each.name, each.kind.name, default])
    return described


@functools.cache
def instance_attributes(cls):
    """Return the attributes that the project's code declares on the class or assigns in it."""
    names = set()
    for base in cls.__mro__:
        if base.__module__.startswith("buckshot"):
            names.update(inspect.get_annotations(base))
            for method in filter(inspect.isfunction, vars(base).values()):
                steps = dis.get_instructions(inspect.unwrap(method))
                names.update(step.argval for step in steps if step.opname == "STORE_ATTR")
    return names


def describe_names(names):
    """Map each `module:name` or `module:Class.member` that exists to its parameters, if any.

    Fields, properties and traits all map to None, so one may become another.
    """
    described = {}
    for name in names:
        try:
            value = pkgutil.resolve_name(name)
        except AttributeError:
            owner, _, member = name.rpartition(".")
            if ":" in owner and member in instance_attributes(pkgutil.resolve_name(owner)):
                described[name] = None
            continue
        if inspect.isclass(value) and not issubclass(value, enum.Enum):
            value = value.__new__ if issubclass(value, tuple) else value.__init__
        is_function = inspect.isroutine(value) and hasattr(inspect.unwrap(value), "__code__")
        described[name] = parameters(value) if is_function else None
    return described


def describe_risktools():
    """Describe `risktools` from an agent file, since it exists only in an agent's process."""
    from buckshot import risk

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "agent.py")
        path.write_text(AGENT_FILE.format(source=__file__), encoding="utf-8")
        with risk.running_agent(path) as agent:
            agent(risk.Game(players=2, seed=0).state, random.Random(0))
        return json.loads(path.with_suffix(".json").read_text())


def help_text(program, *words):
    with (
        mock.patch.object(sys, "argv", [program, *words, "--help"]),
        mock.patch.dict("os.environ", COLUMNS="200", NO_COLOR="1"),
        warnings.catch_warnings(action="ignore"),  # runpy warns if the module is already imported
        contextlib.redirect_stdout(io.StringIO()) as output,
        contextlib.suppress(SystemExit),
    ):
        runpy.run_module(program, run_name="__main__")
    return output.getvalue()


def describe_command(*command):
    """Map the command and each of its subcommands to its flags, and each `flag=choice`."""
    text, options = help_text(*command), []
    for line, summary in re.findall(r"^  (-\S+(?: \S+)*)(.*)", text, re.MULTILINE):
        flags = re.findall(r"(?:^|, )(--?[\w-]+)", line)
        listed = re.search(r"[\w-]+(?:[,|][\w-]+)+", line)
        if line.endswith((" MODE", " NAME")):  # these list their choices in the summary
            listed = re.search(r"\w+(?:, \w+)+(?= \(default)", summary)
        choices = re.split(r", ?|\|", listed[0]) if listed else []
        options += flags + [f"{flags[-1]}={each}" for each in choices if not each.isupper()]
    described = {" ".join(command): options}
    for name in re.findall(r"^    (\w[\w-]*)", text.partition("\ncommands:")[2], re.MULTILINE):
        described |= describe_command(*command, name)
    return described


def describe_commands():
    return {key: flags for each in PROGRAMS for key, flags in describe_command(each).items()}


def parameter_changes(old, new):
    """Yield each difference between two parameter lists that could break a caller."""
    current = {name: (index, kind, default) for index, (name, kind, default) in enumerate(new)}
    for index, (name, kind, default) in enumerate(old):
        if kind.startswith("VAR_"):
            if all(kind != each[1] for each in new):
                yield f"{name} is gone"
        elif name not in current:
            yield f"{name} is gone"
        else:
            new_index, new_kind, new_default = current.pop(name)
            if new_kind not in (kind, "POSITIONAL_OR_KEYWORD"):
                yield f"{name} is now {new_kind}"
            elif kind in POSITIONAL and new_index != index:
                yield f"{name} has moved"
            if default != "required" and new_default != default:
                yield f"{name} was {default}, and is now {new_default}"
    yield from (f"{name} is required" for name, each in current.items() if each[2] == "required")


def name_changes(old, new):
    """Return each difference between two results of `describe_names` that could break a caller."""
    changes = [f"{name} is gone" for name in old if name not in new]
    for name in filter(new.__contains__, old):
        if old[name] is not None and new[name] is None:
            changes.append(f"{name} is no longer a function")
        elif old[name] is not None:
            changes += [f"{name}: {each}" for each in parameter_changes(old[name], new[name])]
    return changes


def command_changes(old, new):
    """Return each command, flag and choice in `old` that `new` lacks."""
    return [
        f"{command} {flag} is gone"
        for command, flags in old.items()
        for flag in flags
        if flag not in new.get(command, ())
    ]


if __name__ == "__main__":
    store("names", describe_names(stored("names")))
    store("risktools", describe_risktools())
    store("commands", describe_commands())
