"""The entry point, and the one place where errors become messages and exit statuses."""

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from mdscli import __version__
from mdscli.cli.console import show_error
from mdscli.errors import MdsError, UsageError

COMMANDS = ("embed", "plot", "distance", "permanova", "compare", "project")  # each in the file of its name
_HELP = """Multidimensional scaling: from a table or distances to coordinates, a figure and a test.

Examples:
  mdscli embed iris.data -k 2 -o out.csv
  mdscli plot out.csv -o map.png
  mdscli distance iris.data --metric manhattan | mdscli embed | mdscli plot
  mdscli permanova counts.csv --metric bray --metadata plots.csv --terms habitat

"""
_ARROW_SUFFIXES = (".parquet", ".pq", ".feather", ".arrow")
_COMPLETION = """
Tab completion (for zsh or fish, change the word bash):
  eval "$(_MDSCLI_COMPLETE=bash_source mdscli)"
"""


class _Commands(click.Group):
    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(_HELP)
        super().format_help(ctx, formatter)
        formatter.write(_COMPLETION)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        """Only the command that runs is loaded."""
        return getattr(import_module(f"mdscli.cli.{name}"), name) if name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing and not args[0].startswith("-"):
            ctx.fail(f"No such command {args[0]!r}. There are: {', '.join(COMMANDS)}.")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each with the whole first line of its help."""
        helps = {name: getattr(self.get_command(ctx, name), "help", "") for name in COMMANDS}
        with formatter.section("Commands"):
            formatter.write_dl([(name, text.partition("\n")[0]) for name, text in helps.items()])

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except BrokenPipeError:  # click would make this status 1
            sys.exit(141)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="mdscli %(version)s")
def mdscli() -> None:
    pass


def main(arguments: list[str] | None = None) -> int:
    """Runs a command and returns its exit status."""
    try:
        return int(mdscli.main(arguments, "mdscli", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        show_error(f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'mdscli'} --help`.")
        return 2
    except MdsError as error:
        show_error(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except MemoryError:
        show_error("out of memory. Give a smaller --memory, or use --landmarks 1000")
    except OSError as error:
        show_error(f"{error.filename or 'a temporary file'}: {error.strerror or error}")
    except SystemExit as stop:
        return int(stop.code or 0)
    return 1


def _stop(number: int, frame: object) -> NoReturn:
    sys.exit(128 + number)  # unwinds, so that half-written files are removed


def _hide_pyarrow_unless_needed(arguments: list[str]) -> None:
    """pandas loads pyarrow wherever that is installed, which adds a sixth to a small job and 30 MB to any."""
    if not any(suffix in argument.lower() for argument in arguments for suffix in _ARROW_SUFFIXES):
        sys.modules.setdefault("pyarrow", None)  # type: ignore[arg-type]


def run() -> NoReturn:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), _stop)
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would spin on the cores that ours need
    _hide_pyarrow_unless_needed(sys.argv[1:])
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    status = main()
    # Every file is closed. Leaving at once neither frees each object nor waits for threads after Ctrl-C.
    atexit._run_exitfuncs()
    with suppress(OSError, AttributeError):
        sys.stderr.flush()
        sys.stdout.flush()
    os._exit(status)
