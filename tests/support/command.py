"""Runs the real command line, in this process or in one of its own."""

import contextlib
import io
import subprocess
import sys
from types import SimpleNamespace
from unittest import mock

from pentogame.cli.main import main


def pentogame(*arguments):
    """Gives the exit status and what went to standard output and standard error."""
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["pentogame", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            return SimpleNamespace(status=stop.code, out=out.getvalue(), err=err.getvalue())
    raise AssertionError("the command did not exit")


def refusal(*arguments):
    """The one message of a command that must refuse its input."""
    result = pentogame(*arguments)
    assert (result.status, result.out) == (2, ""), result
    return result.err


def start_pentogame(*arguments):
    command = [sys.executable, "-m", "pentogame", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
