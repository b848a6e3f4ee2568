"""The command line: a thin layer over the Python API."""

import gc
import io
import sys
import traceback
from collections.abc import Sequence

import click

import vox54
from vox54.cli import attempts, chip, doors, measuring, people, study, transfers
from vox54.cli.common import STATUS
from vox54.cli.terminal import LogHandler, printing, say


@click.group(
    commands=[
        *people.COMMANDS,
        *transfers.COMMANDS,
        *doors.COMMANDS,
        attempts.log,
        *chip.COMMANDS,
        *measuring.COMMANDS,
        study.study,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="vox54")
def cli() -> None:
    """Speaker verification in Q15 fixed point, for the TI C54x.

    AUDIO is files or folders. Exit status: 0 accepted or done; 1 rejected, denied or unknown; 2 error; 3 not enough
    speech.
    """


def _fail(message: str, status: str = "error") -> int:
    say(["vox54: " + " ".join(message.splitlines())], err=True)
    return STATUS[status]


def run(arguments: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    try:
        with printing(LogHandler("vox54: note: %(message)s")):
            return cli.main(arguments, "vox54", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        say(error.format_message().splitlines(), err=True)
        return STATUS["error"]
    except click.ClickException as error:
        return _fail(error.format_message())
    except click.Abort:
        return _fail("interrupted")
    except vox54.NotEnoughSpeechError as error:
        return _fail(str(error), "no-speech")
    except (vox54.Vox54Error, OSError) as error:
        return _fail(str(error))
    except SystemExit as ending:  # click's answer to a closed pipe is the status of a rejection
        if ending.code != STATUS["reject"]:
            raise
        asked = {"-h", "--help", "--version"}.intersection(sys.argv[1:] if arguments is None else arguments)
        return 0 if asked else _fail("the command was cut short")


def main() -> None:
    """The entry point of the `vox54` command."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no error
    gc.freeze()  # all that was imported stays, so no collection need search it, least of all the one at exit
    try:
        sys.exit(run())
    except Exception:  # a fault of ours; Python's own status for it, 1, would read as a rejection
        say(traceback.format_exc().splitlines(), err=True)
        sys.exit(STATUS["error"])
