"""What users may rely on: the commands with their flags, and the names in `pentogame.__all__`.

A line of surface.txt must never go. For an addition, write the listing again:
`python -m tests.test_surface > tests/surface.txt`.
"""

import dataclasses
import inspect

import typer

import pentogame
from pentogame.cli.main import app
from tests.support.paths import ROOT


def commands(command, name):
    yield name, command
    for word, inner in sorted(getattr(command, "commands", {}).items()):
        yield from commands(inner, f"{name} {word}")


COMMANDS = dict(commands(typer.main.get_command(app), "pentogame"))


def command_lines():
    for name, command in COMMANDS.items():
        yield name
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        for place, argument in enumerate(arguments, 1):
            yield f"{name} <{place}>{'...' * (argument.nargs < 0)}{usage(argument)}"
        for flag in (p for p in command.params if p not in arguments):
            value = "" if flag.is_flag else " VALUE" + "..." * flag.multiple
            yield f"{name} {'|'.join(flag.opts + flag.secondary_opts)}{value}{usage(flag)}"


def usage(parameter):
    if parameter.required:
        return " (required)"
    return "" if parameter.default is None else f" = {parameter.default}"


def signature_lines(name, function):
    """A line for each parameter, so that a new one changes no other line."""
    yield f"{name}()"
    parameters = (p for p in inspect.signature(function).parameters.values() if p.name != "self")
    for place, parameter in enumerate(parameters, 1):
        where = "keyword" if parameter.kind == parameter.KEYWORD_ONLY else place
        yield f"{name}() {where}: {parameter.replace(annotation=parameter.empty)}"


def python_lines():
    for name in pentogame.__all__:
        public = getattr(pentogame, name)
        if inspect.isfunction(public) or dataclasses.is_dataclass(public):
            yield from signature_lines(name, public)
        else:
            yield name
        fields = getattr(public, "__dataclass_fields__", ())
        for member, value in sorted(vars(public).items()):
            if member.startswith("_") or member in fields:
                continue
            if inspect.isfunction(value):
                yield from signature_lines(f"{name}.{member}", value)
                if getattr(value, "__isabstractmethod__", False):
                    yield f"{name}.{member}() is abstract"
            else:
                yield f"{name}.{member}"


def test_the_surface_is_the_listed_one():
    listed = set((ROOT / "tests" / "surface.txt").read_text(encoding="utf-8").splitlines())
    found = {*command_lines(), *python_lines()}
    assert not listed - found, "users rely on these"
    assert not found - listed, "list these, if they are to be kept for ever"


def test_every_command_flag_and_argument_has_help():
    for name, command in COMMANDS.items():
        assert command.help, name
        for parameter in command.params:
            assert parameter.help, (name, parameter.name)


if __name__ == "__main__":
    print(*command_lines(), *python_lines(), sep="\n")
