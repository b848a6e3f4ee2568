"""The commands that lead to the chip."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import vox54
from vox54.cli.common import (
    RECIPE_HELP,
    STATUS,
    OutputFile,
    recorded,
    show,
    table,
    verdict_line,
    with_json,
    with_layout,
    with_recipe,
    with_store,
)
from vox54.cli.terminal import say
from vox54.recipes.files import DEFAULT
from vox54.targets import CCS_RELEASES, NAMES, target_named
from vox54.targets import DEFAULT as DEFAULT_TARGET

TARGETS = click.Choice(NAMES, case_sensitive=False)
SHOWN_FUNCTIONS = 20

with_target = click.option("--target", type=TARGETS, default=DEFAULT_TARGET, show_default=True, help="The chip.")
with_codec_rate = click.option(
    "--codec-rate", type=int, metavar="HZ", help="Resample from this rate, from 8000 to 48000, to the recipe's."
)
with_assembly = click.option("--no-assembly", "assembly", flag_value=False, default=True, help="Use the C alone.")


@click.command()
@click.option("-o", "--output", required=True, metavar="DIR")
@click.option(
    "--speaker",
    "speakers",
    multiple=True,
    metavar="NAME",
    help="Repeat for several. By default, all who are not revoked.",
)
@click.option("--target", type=TARGETS, help="Write a project and firmware for this chip too.")
@with_assembly
@with_codec_rate
@click.option(
    "--ccs", type=click.Choice(CCS_RELEASES), help="The release of Code Composer Studio; by default the last."
)
@click.option("--recorder", is_flag=True, help="Export nobody: a project that records the first people to enrol.")
@click.option("--unit", help="Export nobody: the firmware of this door unit, which gets each model from the server.")
@click.option("--recipe", metavar="R", help=f"Of a recorder or a unit: {RECIPE_HELP}")
@click.option("--phrase", is_flag=True, help="The unit's people say a phrase.")
@with_store
@with_json
def export(
    output: str,
    speakers: list[str],
    recorder: bool,
    unit: str | None,
    recipe: str | None,
    phrase: bool,
    store: vox54.Store,
    as_json: bool,
    **chip: Any,
) -> None:
    """Write the models, the core and an example as C89."""
    nobody = recorder + (unit is not None)
    kind = "--recorder" if recorder else "--unit"
    if nobody > 1:
        raise click.UsageError("give --recorder or --unit, not both")
    if nobody and not chip["target"]:
        raise click.UsageError(f"{kind} writes a firmware, so it needs --target, which is one of {', '.join(NAMES)}")
    if nobody and speakers:
        raise click.UsageError(f"{kind} exports nobody, so it takes no --speaker")
    if (recipe and not nobody) or (phrase and unit is None):
        raise click.UsageError(
            "--recipe is for --recorder and --unit, and --phrase for --unit; speakers have their own"
        )
    if recorder:
        vox54.export_recorder(output, recipe=recipe or DEFAULT, **chip)
    elif unit is not None:
        store.export_unit(output, unit, recipe=recipe, phrase=phrase, **chip)
    names = [] if nobody else store.export(output, speakers=speakers, **chip)
    advice = target_named(chip["target"]).build_advice if chip["target"] else "Run `make` there to build and test it."
    line = f"Exported {', '.join(names) or unit or 'a recorder'} to {output}. {advice}"
    revoked = [] if nobody or speakers else store.levels().revoked
    notes = [f"Left out {name}: their level was revoked." for name in revoked]
    show(as_json, {"folder": output, "speakers": names, "target": chip["target"], "revoked": revoked}, [line, *notes])


@click.command()
@click.argument("name")
@click.argument("audio")
@click.option("-o", "--output", required=True, type=OutputFile(".raw", ".pcm"))
@with_layout
@with_store
def samples(name: str, audio: str, output: str, rate: int | None, store: vox54.Store) -> None:
    """Write the very samples that `verify` hears, for exported C."""
    if Path(output).resolve() == Path(audio).resolve():
        raise click.BadParameter("it would overwrite AUDIO", param_hint="'-o'")
    to_rate = store.verifier(name).rate
    words = vox54.load(recorded(audio), to_rate=to_rate, rate=rate)
    words.astype("<i2").tofile(output)
    say([f"Wrote {len(words)} samples at {to_rate} Hz to {output}."])


def _warnings(warnings: list[str]) -> list[str]:
    return [f"Warning: {warning}." for warning in warnings]


def _shares(heading: str, cycles: Mapping[str, int], unit: str = "cycles") -> list[str]:
    total, shown = sum(cycles.values()), list(cycles.items())[:SHOWN_FUNCTIONS]
    if rest := total - sum(count for _, count in shown):
        shown.append(("others", rest))
    rows = [(name, f"{count:13,}", f"{100 * count / total:5.1f} %") for name, count in shown if count]
    return table((heading, f"{unit:>13}", "  share"), *rows)


@click.command()
@click.argument("name", required=False)
@click.argument("audio", required=False)
@with_target
@click.option("--program", metavar="FILE.out", help="Run this build instead. Without NAME and AUDIO, any program.")
@click.option("--cycle-limit", type=int, metavar="N", help="Stop --program with an error after this many cycles.")
@with_layout
@with_store
@with_json
def simulate(
    name: str | None, audio: str | None, rate: int | None, store: vox54.Store, as_json: bool, **options: Any
) -> int:
    """Verify on a simulated C54x, and compare with the PC."""
    if name is None and options["program"]:
        run = vox54.run_program(**options)
        ended = f"Ended after {run.total_cycles:,} simulated cycles."
        show(as_json, asdict(run), [ended, *_warnings(run.warnings), "", *_shares("function", run.cycles)])
        return STATUS["accept"]
    if name is None or audio is None:
        raise click.UsageError("give NAME and AUDIO, or --program alone")
    if options["cycle_limit"] is not None and not options["program"]:
        raise click.UsageError("--cycle-limit is for --program")

    found = store.simulate(name, recorded(audio), rate=rate, **options)
    if found.mismatches:
        outcome = (
            f"{found.mismatches:,} of {found.words:,} words differ from the PC's, first in {found.first_mismatch}."
        )
    else:
        outcome = f"All {found.words:,} words equal the PC's."
    lines = [
        "no-speech" if found.score is None else verdict_line(found),
        outcome,
        *(["The chip resamples its codec, so the score is near that of `verify`, not equal."] * found.resampled),
        f"The worst frame takes {found.cycles_per_frame:,} simulated cycles on the {found.target}: {found.mips} MIPS.",
        *_warnings(found.warnings),
        "",
        *_shares("function" if options["program"] else "stage", found.cycles),
    ]
    show(as_json, asdict(found), lines)
    return STATUS["error" if found.mismatches else found.verdict]


@click.command()
@with_target
@with_recipe
@with_assembly
@with_codec_rate
@with_json
def profile(as_json: bool, **options: Any) -> None:
    """Show the time and the memory that one speaker needs."""
    found = vox54.profile(**options)
    show(as_json, asdict(found), _cycles_and_words(found) if isinstance(found, vox54.Profile) else _emulated(found))


def _emulated(found: "vox54.EmulatedProfile") -> list[str]:
    memory = {
        "flash": found.flash_bytes,
        "RAM": found.ram_bytes,
        "  of which the recording": found.recording_bytes,
        "stack": found.stack_bytes,
    }
    return [
        f"Instructions were {found.basis}. They are not cycles, of which a chip takes more.",
        f"Built by {found.compiler}",
        "",
        *_shares("stage", found.stages, "instructions"),
        "",
        f"The worst frame takes {found.instructions_per_frame:,}, and the mean one {found.mean_instructions:,}.",
        "",
        *table(("memory", "  bytes"), *((name, f"{size:7,}") for name, size in memory.items())),
    ]


def _cycles_and_words(found: "vox54.Profile") -> list[str]:
    stages = [
        (
            s.name,
            f"{s.cycles:9,}",
            f"{s.mips:6.2f}",
            s.basis,
            f"{s.program_words:5,} counted" if s.program_words else "",
        )
        for s in found.stages
    ]
    total = "worst frame", f"{found.cycles_per_frame:9,}", f"{found.mips:6.2f}", found.basis, ""
    memory = [(item.name, f"{item.words:6,}", item.memory, item.basis) for item in found.memory]
    used = f"On the chip: {found.data_words:,} words of data and {found.program_words:,} of program."
    if found.fits:
        fit = f"It fits, with {found.spare_words:,} to spare. Most speakers: {found.most_speakers}."
    else:
        faults = [f"{-found.spare_words:,} words too large"] * (found.spare_words < 0)
        faults += [f"{-found.spare_mips:.0f} MIPS too slow"] * (found.spare_mips < 0)
        fit = f"It is {' and '.join(faults)} for the {found.target}."
    return [
        *([f"This is the C, without the assembly: {found.why_no_assembly}.", ""] if found.why_no_assembly else []),
        *table(("stage", "   cycles", "  MIPS", "", "words of assembly"), *stages, total),
        "",
        *table(("memory", " words", "", ""), *memory),
        "",
        f"{used} {fit}",
    ]


COMMANDS = export, samples, simulate, profile
