"""What the commands share: options, and how they report."""

import json
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

import vox54
from vox54.audio.layout import ENCODINGS, USUAL_ENCODING
from vox54.audio.live import AnyAudio
from vox54.base.names import canonical, printable
from vox54.cli.terminal import say
from vox54.recipes.files import BUILT_IN, DEFAULT
from vox54.storage.database import require_store
from vox54.storage.people import DEFAULT_PATH

Command = TypeVar("Command", bound=Callable[..., Any])

STATUS = {"accept": 0, "reject": 1, "error": 2, "no-speech": 3}
RECIPE_HELP = f"{', '.join(BUILT_IN)}, or the path of a TOML file."


class OutputFile(click.Path):
    """Checked before the work, which can be long. The suffix keeps a slip from overwriting a recording or the store."""

    def __init__(self, *suffixes: str) -> None:
        super().__init__(dir_okay=False)
        self.suffixes = suffixes

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """Refuses a path with another suffix, or in a folder that does not exist."""
        if Path(value).suffix.lower() not in self.suffixes:
            self.fail(f"{value} must end in {' or '.join(self.suffixes)}", param, ctx)
        if Path(value).is_dir() or not Path(value).parent.is_dir():
            self.fail(f"{value} must be a file in a folder that exists", param, ctx)
        return value


def _store_at(ctx: click.Context, _: click.Parameter, path: str) -> vox54.Store:
    """A store that does not exist yet has nobody in it, which `list` must not say of a mistyped one."""
    if ctx.command.name == "list" and ctx.get_parameter_source("store") is click.core.ParameterSource.COMMANDLINE:
        require_store(Path(path))
    return vox54.Store(path)


with_store = click.option(
    "--db", "store", callback=_store_at, default=DEFAULT_PATH, show_default=True, metavar="FILE", help="The store."
)
with_json = click.option("--json", "as_json", is_flag=True, help="Report in JSON.")
with_rate = click.option("--rate", type=int, metavar="HZ", help="The sample rate of files that do not record it.")
with_recipe = click.option("--recipe", default=DEFAULT, show_default=True, metavar="R", help=RECIPE_HELP)
with_sounds_like = click.option(
    "--sounds-like", multiple=True, metavar="OTHER", help="Go ahead although the voice passes for OTHER's."
)
with_phrase = click.option("--phrase", is_flag=True, help="The speech is takes of one short phrase.")


def with_mic(command: Command) -> Command:
    """Adds the options --mic and --device."""
    device = click.option("--device", metavar="NAME", help="With --mic: part of its name, or its number.")
    mic = click.option("--mic", is_flag=True, help="Listen to the microphone. For standard input, give - as AUDIO.")
    return mic(device(command))


def _keep_layout(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
    ctx.meta.setdefault("layout", {})[parameter.name] = value


def with_layout(command: Command) -> Command:
    """Adds --rate, and the options that `recorded` and `audio_source` pass on with the audio."""
    option = partial(click.option, callback=_keep_layout, expose_value=False)
    encodings = f"Of samples with no header: {', '.join(ENCODINGS)}. By default {USUAL_ENCODING}."
    command = option("--channel", type=int, metavar="N", help="The one to hear, from 1. By default, one with speech.")(
        command
    )
    command = option("--channels", type=int, metavar="N", help="How many are interleaved in samples with no header.")(
        command
    )
    return with_rate(option("--encoding", type=click.Choice(list(ENCODINGS)), metavar="E", help=encodings)(command))


def _layout() -> dict[str, Any]:
    return click.get_current_context().meta["layout"]


def recorded(*paths: str) -> vox54.Recording:
    """The recordings that the arguments name. Standard input is read to its end."""
    return vox54.Recording([sys.stdin.buffer if path == "-" else path for path in paths], **_layout())


def audio_source(audio: str | Sequence[str] | None, mic: bool, device: str | None, rate: int | None) -> AnyAudio:
    """The one source that the arguments name."""
    paths = [audio] if isinstance(audio, str) else list(audio or [])
    if mic == bool(paths) or (device and not mic) or ("-" in paths and len(paths) > 1):
        raise click.UsageError("give AUDIO, or - for standard input, or --mic with any --device")
    if mic and any(value is not None for value in _layout().values()):
        raise click.UsageError("--mic takes no --encoding, --channels or --channel")
    if mic:
        return vox54.Microphone(int(device) if device and device.isdecimal() else device)
    return vox54.Pipe(sys.stdin.buffer, rate, **_layout()) if paths == ["-"] else recorded(*paths)


def show(as_json: bool, data: object, lines: Iterable[str]) -> None:
    """Prints `data` as JSON, or else the lines."""
    say([json.dumps(data)] if as_json else lines)


def table(*rows: Sequence[Any]) -> list[str]:
    """The rows as lines, with their columns aligned."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def moved_lines(moved: Sequence[str], exported: Collection[str]) -> list[str]:
    """The line about people whose thresholds moved, if any did. `exported` has those who are in an export."""
    who = ", ".join(moved) if len(moved) <= 5 else f"{len(moved)} people"
    stale = ": earlier exports are out of date" * any(name in exported for name in moved)
    return [f"Thresholds moved for {who}{stale}."] if moved else []


def replaced_lines(name: str, exported: Collection[str]) -> list[str]:
    """The line about a person whose model or name has changed, if they are in an export."""
    return [f"Earlier exports are out of date: they hold {name} as before."] * (canonical(name) in exported)


def alike_lines(name: str, others: Sequence[str]) -> list[str]:
    """The lines about a person's look-alikes."""
    return [f"{name} and {other} sound alike, and may pass as each other." for other in others]


def too_little(result: vox54.Result) -> str:
    """The line for a result with too little speech."""
    return f"no-speech: found {result.speech_seconds} s of speech, and a verdict needs {result.needed_seconds} s"


def verdict_line(result: "vox54.Result | vox54.Simulation") -> str:
    """The line for a result that has a score."""
    return f"{result.verdict}: score {result.score:.3f}, threshold {result.threshold:.3f}"
