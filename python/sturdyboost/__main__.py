"""The `sturdyboost` command. The engine describes and runs it; this only parses its arguments."""

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from . import _core


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


CONVERSIONS: dict[str, Callable[[str], Any]] = {
    "integer": int,
    "count": count,
    "real": float,
    "text": str,
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=formatter, **options)

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see: {self.prog} --help")


def _conversion(argument: _core.Argument) -> Callable[[str], Any]:
    convert = CONVERSIONS[argument.value_type]
    if not argument.comma_separated:
        return convert

    def comma_separated(text: str) -> list[Any]:
        return [convert(piece) for piece in text.split(",") if piece]

    return comma_separated


def _add_argument(group: Any, argument: _core.Argument) -> None:
    """Every value that is given goes into a list under the argument's names."""
    options: dict[str, Any] = {"help": argument.help.replace("%", "%%"), "action": "append"}
    if argument.value_type == "flag":
        options |= {"action": "append_const", "const": True}
    else:
        options |= {"type": _conversion(argument), "choices": argument.choices or None}
    if argument.comma_separated or (argument.takes_many and argument.names[0] != "-"):
        options["action"] = "extend"

    if argument.names.startswith("-"):
        options |= {"dest": argument.names, "required": argument.required}
        if argument.value_name and not argument.choices:
            options["metavar"] = argument.value_name
    elif argument.takes_many:
        options["nargs"] = "+"
    elif not argument.required:
        options |= {"nargs": "?", "default": argparse.SUPPRESS}
    group.add_argument(*argument.names.split(","), **options)


def _parse_command(usage: _core.Usage, words: Sequence[str]) -> None:
    parser = _Parser(
        prog=f"sturdyboost {usage.name}", description=usage.summary, epilog=usage.footer
    )
    arguments = []
    for group in usage.groups:
        section = parser.add_argument_group(group.heading)
        for argument in group.arguments:
            _add_argument(section, argument)
            arguments.append(argument)
    positionals = " ".join(each.names for each in arguments if not each.names.startswith("-"))
    parser.usage = f"%(prog)s [OPTIONS] {positionals}"

    given = vars(parser.parse_intermixed_args(words))
    for argument in arguments:
        values = [
            os.fsencode(v) if isinstance(v, str) else v for v in given.get(argument.names) or []
        ]
        if len(values) > 1 and not argument.takes_many and argument.value_type != "flag":
            parser.error(f"{argument.names} is given twice")
        if values:
            argument.assign(values if argument.takes_many else values[0])


def _parse(commands: list[_core.Usage], words: Sequence[str]) -> int:
    names = [usage.name for usage in commands]
    if words and words[0] in names:
        _parse_command(commands[names.index(words[0])], words[1:])
        return names.index(words[0])
    parser = _Parser(
        prog="sturdyboost", description=_core.PROGRAM_SUMMARY, epilog=_core.PROGRAM_FOOTER
    )
    parser.add_argument("--version", action="version", version=f"sturdyboost {_core.VERSION}")
    choice = parser.add_subparsers(title="Commands", metavar="COMMAND")
    for usage in commands:
        choice.add_parser(usage.name, help=usage.summary.replace("%", "%%"))
    parser.parse_args(words)
    parser.print_help(sys.stderr)
    raise ValueError("name one of these commands")


def main() -> NoReturn:
    def parse(commands: list[_core.Usage]) -> int | None:
        # argparse exits only once it has printed the help or the version.
        with contextlib.suppress(SystemExit):
            return _parse(commands, sys.argv[1:])
        return None

    # Python ignores it, but a command should end quietly when its reader has gone.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(_core.run_program(parse))


if __name__ == "__main__":
    main()
