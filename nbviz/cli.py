"""The command line: its arguments. Each command is a module in `nbviz.commands`."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module, metadata
from typing import Any

from nbviz.errors import InputError

_MANY: dict[str, Any] = {"action": "extend", "nargs": "+"}


def main(arguments: Sequence[str] | None = None) -> int:
    atexit.register(gc.freeze)  # Or Python spends 0.2 s on its way out, looking for garbage.
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows pipe would choke on λ or Chinese.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if not words or words[0] not in COMMANDS:  # argparse has no default command.
        words.insert(0, "serve")
    options = _parser().parse_args(words)
    if options.output:  # A kill then unwinds, as Ctrl+C does, and takes the unfinished file along.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        gc.disable()  # Importing makes many objects and no garbage.
        command = import_module(f"nbviz.commands.{options.command}")
        gc.enable()
        command.run(options)
        sys.stdout.flush()  # Or a full disk would be noticed only as Python exits.
    except InputError as problem:
        print(f"nbviz: {problem.worded('command')}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        _discard_output()
    except OSError as problem:  # With no file's name, it is standard output that failed.
        what = f"use '{problem.filename}'" if problem.filename else "write the output"
        print(f"nbviz: Cannot {what}: {problem.strerror or problem}.", file=sys.stderr)
        _discard_output()
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _discard_output() -> None:
    """Python would try again, on exit, to write what is left."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="nbviz")
    parser.set_defaults(output=None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    _serve(
        commands.add_parser(
            "serve",
            prog="nbviz",
            description="Open the naive Bayes dashboard.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
    )
    for name, (summary, declare) in COMMANDS.items():
        declare(commands.add_parser(name, description=summary, allow_abbrev=False))
    return parser


def _serve(parser: argparse.ArgumentParser) -> None:
    others = (f"  nbviz {name:9} {summary}" for name, (summary, _) in COMMANDS.items())
    parser.epilog = "\n".join(["other commands:", *others])
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a table, a saved model or a project to open")
    add("--port", type=int, metavar="N", help="default: the first free one from 8501")
    add("--host", default="127.0.0.1", metavar="H", help="default: this computer alone")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--no-keep", action="store_true", help="keep work in memory only, and not in NBVIZ_HOME")
    add(
        "--allow-host", action="extend", nargs="+", metavar="NAME",
        help="answer under these host names too, as behind a proxy",
    )  # fmt: skip
    add("--version", action="version", version=f"nbviz {metadata.version('nbviz')}")
    _table_options(parser, tunes=False)


def _evaluate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a table or a project")
    add("--json", action="store_true", help="print JSON")
    add("--compare", action="store_true", help="add logistic regression and a decision tree")
    _table_options(parser)


def _predict(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="TRAIN|MODEL|PROJECT", help="a table to train on, or a saved file")
    add("new", metavar="NEW", help="the rows to score")
    add("-o", "--output", metavar="OUT", help="CSV, or Excel if it ends in .xlsx")
    add("--reasons", action="store_true", help="add each row's three strongest reasons")
    add("--rank", metavar="CLASS", help="sort the rows, the likeliest of this class first")
    add("--list", metavar="CLASS", help="write the list to act on: rank, act and reasons")
    add("--top", type=int, metavar="N", help="with --list: act on so many rows")
    _column_option(parser)
    add("--verbatim", action="store_true", help="do not guard cells that look like formulas")
    _table_options(parser)


def _column_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--column",
        metavar="MODEL_NAME=FILE_NAME",
        help="match a column that NEW calls by another name",
        **_MANY,
    )


def _refresh(parser: argparse.ArgumentParser) -> None:
    """The project holds the settings, so the reading flags are for NEW."""
    add = parser.add_argument
    add("file", metavar="PROJECT", help="a project or, with --replace, a saved model")
    add("new", metavar="NEW", help="later rows, with their outcomes")
    add("--replace", action="store_true", help="use these rows instead of the project's")
    add("-o", "--output", required=True, metavar="OUT", help="the project to write")
    _column_option(parser)
    _reading_options(parser)


def _fit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a table or a project")
    add("-o", "--output", required=True, metavar="OUT", help="the file to write")
    add(
        "--everything",
        action="store_true",
        help="also keep what is switched off, and every counted value",
    )
    _table_options(parser)


def _export(parser: argparse.ArgumentParser) -> None:
    """It writes a model as it was saved, so it takes no settings."""
    add = parser.add_argument
    add("file", metavar="MODEL|PROJECT", help="a saved model or a project")
    add("-o", "--output", required=True, metavar="OUT", help="a file ending in .sql or .xlsx")
    _sql_options(parser)


def _report(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a table or a project")
    add("--talk", action="store_true", help="write the project's talk, or else the ready one")
    add("--title", metavar="TEXT", help="your own title for the first page")
    add("--note", metavar="TEXT", help="a few sentences to go under it")
    add(
        "--sections",
        metavar="NAME",
        help="of breakdown, scenarios, points, regions, comparison, findings, data and "
        "rows (default: all but rows, which shows the start of the table)",
        **_MANY,
    )
    add(
        "--full",
        action="store_true",
        help="compare and check a large table on every row and fold, and not on a sample",
    )
    add(
        "--row",
        type=int,
        metavar="N",
        help="the row to explain, counted from 1; several are compared as scenarios",
        **_MANY,
    )
    add("-o", "--output", required=True, metavar="OUT", help="the file to write")
    _table_options(parser)


# Each command's summary, and the function that declares its arguments.
COMMANDS = {
    "evaluate": ("print a table's held-out accuracy and log loss", _evaluate),
    "predict": ("score new rows, from a table to train on or a saved model", _predict),
    "fit": ("fit a model and save it", _fit),
    "refresh": ("add later rows to a project, and print what changed", _refresh),
    "export": (
        "write a saved model or a project as SQL, or as a workbook that calculates",
        _export,
    ),
    "report": ("write a report or a talk that works offline, as one HTML file", _report),
}


def _table_options(parser: argparse.ArgumentParser, tunes: bool = True) -> None:
    """All that turns a table into a model."""
    parser.add_argument(
        "--target", metavar="COL", help="the column to predict, unless the file names it"
    )
    _model_options(parser, tunes)
    _framing_options(parser)
    _role_options(parser)
    _reading_options(parser)


def _sql_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the SQL").add_argument
    add("--dialect", metavar="D", help="duckdb (the default), postgres, sqlite, or another")
    add("--table", metavar="NAME", help="the table to score (default: new_rows)")
    add("--schema", metavar="NAME", help="the schema that holds it")
    add("--keep", metavar="COL", help="columns to pass through", **_MANY)


def _model_options(parser: argparse.ArgumentParser, tunes: bool) -> None:
    add = parser.add_argument_group("the model").add_argument
    add("--family", metavar="F", help="auto (the default), categorical, gaussian or multinomial")
    add(
        "--kind",
        type=_column_and_value,
        metavar="COL=KIND",
        help="categorical, gaussian, parzen, binned, lognormal, poisson, counts, text, phrases "
        "or ignore",
        **_MANY,
    )
    add(
        "--codes",
        type=_column_and_value,
        metavar="COL=A,B",
        help="numbers that are no amounts, such as age=-999, or age=none (default: guessed)",
        **_MANY,
    )
    add(
        "--dates",
        metavar="COL",
        help="use each one's weekday, month and hour as features",
        **_MANY,
    )
    add("--smoothing", type=float, metavar="λ", help="added to every count (default: 1)")
    if tunes:
        add("--tune", action="store_true", help="auto-tune first, which reads the table whole")
        add("--scorecard", action="store_true", help="like --tune, for a few round steps a number")


def _framing_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the question").add_argument
    add("--where", metavar="'COL OP VALUE'", help="keep only these rows: 'age >= 18'", **_MANY)
    add("--merge", metavar="NEW=A,B", help="merge classes, or rename one", **_MANY)
    add("--positive", metavar="CLASS", help="this class against all the others")


def _role_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("columns with a role, which are not features").add_argument
    add("--count", metavar="COL", help="each row stands for that many cases")
    add("--group", metavar="COL", help="rows with the same value are held out together")
    add("--time", metavar="COL", help="later rows are predicted from earlier ones")
    add("--copies", action="store_true", help="rows that repeat each other are held out together")
    add("--shuffle", action="store_true", help="folds are shuffled, whatever rows belong together")


def _reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the table (each is guessed unless given)").add_argument
    add("--sheet", metavar="NAME")
    add("--header-row", type=int, metavar="N", help="counted from 1; 0 if there is no header")
    add("--separator", metavar="CHAR")
    add("--encoding", metavar="NAME")
    add("--decimal", metavar="CHAR", help="the decimal mark")
    add("--missing", metavar="WORD", help="words that mean missing", **_MANY)
    add(
        "--missing-in",
        type=_column_and_value,
        metavar="COL=WORD",
        help="a word or a number that means missing in one column",
        **_MANY,
    )
    add("--keep-case", action="store_true", help="keep 'Yes' and 'yes' apart")


def _column_and_value(text: str) -> tuple[str, str]:
    column, _, value = text.rpartition("=")
    if not column:
        raise argparse.ArgumentTypeError(
            f"'{text}' must be a column, = and a value, such as age=binned"
        )
    return column, value
