"""The `ruledsl` command. Each command imports what it needs when it runs, so that `check` starts quickly."""

import os
import sys
from collections.abc import Sequence

import click

from ruledsl.cli import authoring, comparing, editing, playing, printing, serving, solving, studying
from ruledsl.cli.shared import FAULT, INTERRUPTED, WRONG_USAGE, complain
from ruledsl.diagnostics import RulesError, UsageError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ruledsl-games", prog_name="ruledsl")
def ruledsl() -> None:
    """Play card and dice games that are written as their rulebooks read.

    \b
    Start with:  ruledsl play lcr
    GAME is a .rules file, or one of the names that `ruledsl list` shows.
    """


for _module in (playing, serving, authoring, printing, editing, studying, comparing, solving):
    for _command in _module.COMMANDS:
        ruledsl.add_command(_command)


def run(arguments: Sequence[str] | None = None) -> int:
    try:
        code = ruledsl.main(arguments, prog_name="ruledsl", standalone_mode=False)
        sys.stdout.flush()
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except UsageError as error:
        complain(f"ruledsl: {error}")
        return WRONG_USAGE
    except RulesError as error:
        complain(str(error))
        return FAULT
    except BrokenPipeError:
        # Whatever read the output has gone. Python would complain again when it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAULT
    except OSError as error:
        complain(f"ruledsl: {error.strerror}{f': {error.filename}' if error.filename else ''}")
        return FAULT
    except Exception as error:
        # Some imports turn a Ctrl-C into an error of their own.
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            return INTERRUPTED
        if os.environ.get("RULEDSL_DEBUG"):
            raise
        complain(f"ruledsl: a fault in ruledsl itself, not in your file: {error!r}. RULEDSL_DEBUG=1 shows where.")
        return FAULT
    return code if isinstance(code, int) else 0
