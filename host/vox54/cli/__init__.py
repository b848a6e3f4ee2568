"""The command line: a thin layer over the Python API."""

import sys
import traceback
from collections.abc import Sequence

import click

import vox54
from vox54.cli import chip, doors, measuring, people, study
from vox54.cli.common import STATUS


@click.group(
    commands=[*people.COMMANDS, *doors.COMMANDS, *chip.COMMANDS, *measuring.COMMANDS, study.study],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="vox54")
def cli() -> None:
    """Speaker verification in Q15 fixed point, for the TI C54x.

    AUDIO is files or folders. Exit status: 0 accepted or done; 1 rejected, denied or unknown; 2 error; 3 not enough
    speech.
    """


def _fail(message: str, status: str = "error") -> int:
    click.echo("vox54: " + " ".join(message.splitlines()), err=True)
    return STATUS[status]


def run(arguments: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    try:
        return cli.main(arguments, "vox54", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return STATUS["error"]
    except click.ClickException as error:
        return _fail(error.format_message())
    except click.Abort:
        return _fail("interrupted")
    except vox54.NotEnoughSpeechError as error:
        return _fail(str(error), "no-speech")
    except (vox54.Vox54Error, OSError) as error:
        return _fail(str(error))


def main() -> None:
    """The entry point of the `vox54` command."""
    try:
        sys.exit(run())
    except Exception:  # a fault of ours; Python's own status for it, 1, would read as a rejection
        traceback.print_exc()
        sys.exit(STATUS["error"])
