import argparse
import importlib
import inspect
import pkgutil
import re

import pytest


def parser_of(command):
    name, *subcommands = command.split()
    parser = argparse.ArgumentParser()
    importlib.import_module(f"buckshot.cli.{name}").configure(parser)
    for subcommand in subcommands:
        parser = parser._actions[-1].choices[subcommand]
    return parser


@pytest.mark.parametrize(
    ("command", "function"),
    [
        *((name, f"buckshot:{name}") for name in ("advise", "review", "fit", "batch", "rollout")),
        ("odds", "buckshot:set_odds"),
        ("odds", "buckshot:story_odds"),
        ("tournament", "buckshot.tournament:run"),
        ("risk match", "buckshot.risk:match"),
    ],
)
def test_help_states_the_defaults_of_the_function_that_the_command_calls(command, function):
    parameters = inspect.signature(pkgutil.resolve_name(function)).parameters
    defaults = {name: each.default for name, each in parameters.items() if each.default is not None}
    stated = {
        action.dest: found[1]
        for action in parser_of(command)._actions
        if action.dest in defaults and (found := re.search(r"\(default (\S+)\)", action.help))
    }
    assert stated
    assert stated == {name: str(defaults[name]).removesuffix(".0") for name in stated}
