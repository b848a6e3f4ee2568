"""The commands that enrol, verify and manage people."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

import vox54
from vox54.access.control import INVITATION_SECONDS
from vox54.cli.common import (
    RECIPE_HELP,
    STATUS,
    alike_lines,
    audio_source,
    moved_lines,
    recorded,
    replaced_lines,
    show,
    table,
    too_little,
    verdict_line,
    with_json,
    with_layout,
    with_mic,
    with_phrase,
    with_sounds_like,
    with_store,
)
from vox54.recipes.files import DEFAULT
from vox54.verification.listening import ADVISED_SECONDS, ADVISED_TAKES, NEEDED_TAKES


def _fraction(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _left_out(without_speech: Sequence[str]) -> list[str]:
    return [f"Left out {recording}: it holds no speech." for recording in without_speech]


@click.command()
@click.argument("name")
@click.argument("audio", nargs=-1)
@with_mic
@click.option("--unit", help="Enrol through this unit's microphone instead, when NAME is next claimed there.")
@click.option("--recipe", metavar="R", help=f"{RECIPE_HELP} By default NAME's own, or the store's, or {DEFAULT}.")
@with_phrase
@click.option("--digits", is_flag=True, help="Each recording is a count from 0 to 9. Doors will then prompt NAME.")
@click.option("--replace", is_flag=True, help="Replace NAME's model, if there is one.")
@click.option("--add", is_flag=True, help="Add AUDIO, from another day or microphone, to NAME's model.")
@with_sounds_like
@with_layout
@with_store
@with_json
def enroll(
    name: str,
    audio: list[str],
    mic: bool,
    device: str | None,
    unit: str | None,
    rate: int | None,
    store: vox54.Store,
    as_json: bool,
    **options: Any,
) -> None:
    """Train and store a model of NAME's voice."""
    if unit is not None:
        if audio or mic or options["sounds_like"] or options["add"]:
            raise click.UsageError("--unit takes no AUDIO, no --mic, no --add and no --sounds-like")
        store.invite(name, unit, **{key: value for key, value in options.items() if value})
        line = f"For {INVITATION_SECONDS // 60} minutes, whoever claims {name} at {unit} will be enrolled. Stand by it."
        show(as_json, {"name": name, "unit": unit}, [line])
        return
    done = store.enroll(name, audio_source(audio, mic, device, rate), rate=rate, **options)
    if options["add"]:
        line = f"Added to {done.name}, who is now enrolled on {done.speech_seconds:.1f} s of speech."
    elif done.digits:
        line = f"Enrolled {done.name} on {done.takes} counts from 0 to 9. Doors will ask them for five digits."
    elif done.takes:
        advice = f"; {ADVISED_TAKES} give fewer misses" if done.takes < ADVISED_TAKES else ""
        line = f"Enrolled {done.name} on {done.takes} takes of a phrase ({NEEDED_TAKES} needed{advice})."
    else:
        advice = f"; {ADVISED_SECONDS} s gives fewer misses" if done.speech_seconds < ADVISED_SECONDS else ""
        line = (
            f"Enrolled {done.name} on {done.speech_seconds:.1f} s of speech ({done.needed_seconds} s needed{advice})."
        )
    lines, exported = [line, done.quality.summary(), *alike_lines(done.name, done.sounds_like)], store.exported()
    if done.site_voices:
        lines.append(f"The threshold allows for the site. Site voices: {done.site_voices}.")
    if done.carried_over:
        lines.append(f"The site's calibration is carried over to {done.recipe}; `vox54 calibrate` measures it anew.")
    lines += [*_left_out(done.without_speech), *moved_lines(done.moved, exported), *replaced_lines(name, exported)]
    show(as_json, asdict(done), lines)


@click.command()
@click.argument("name")
@click.argument("audio", required=False)
@click.option("--prompt", metavar="DIGITS", help="Accept only these five digits, from someone enrolled with --digits.")
@with_mic
@with_layout
@with_store
@with_json
def verify(name: str, prompt: str | None, rate: int | None, store: vox54.Store, as_json: bool, **source: Any) -> int:
    """Accept or reject AUDIO as NAME."""
    result = store.verify(name, audio_source(rate=rate, **source), prompt=prompt, rate=rate)
    lines = [too_little(result) if result.score is None else verdict_line(result)]
    if prompt is not None and result.verdict == "reject":
        lines.append("The voice matches, but the words do not." if result.wrong_words else "The voice does not match.")
    show(as_json, asdict(result), lines)
    return STATUS[result.verdict]


@click.command()
@click.argument("audio")
@with_layout
@with_store
@with_json
def identify(audio: str, rate: int | None, store: vox54.Store, as_json: bool) -> int:
    """Rank the speakers, and name the one in AUDIO."""
    found = store.identify(recorded(audio), rate=rate)
    if found.verdict == "no-speech":
        lines = [too_little(found.ranking[0])]
    else:
        rows = [
            (r.speaker, f"{r.score:7.3f}", f"{r.threshold:9.3f}") for r in found.ranking[:10] if r.score is not None
        ]
        unsure = f"Not sure. It may be {' or '.join(found.possible[:3])}, whom `verify` would accept."
        headline = f"This is {found.speaker}." if found else unsure if found.possible else "This is a stranger."
        lines = [headline, "", *table(("speaker", "  score", "threshold"), *rows)]
    show(as_json, asdict(found), lines)
    return STATUS[found.verdict]


@click.command()
@click.argument("audio", nargs=-1)
@click.option("--false-accepts", type=_fraction, metavar="RATE", help="The rate to aim at: 0.01, or 1%, at first.")
@click.option("--forget", is_flag=True, help="Erase the site recordings given before.")
@with_layout
@with_store
@with_json
def calibrate(audio: list[str], store: vox54.Store, as_json: bool, **options: Any) -> None:
    """Set the thresholds.

    AUDIO is people who are not enrolled, recorded at the site: one subfolder, or one file, a person.
    """
    done = store.calibrate(recorded(*audio) if audio else None, **options)
    line = f"Thresholds aim at {100 * done.false_accepts:g} % false accepts. Site voices: {done.site_voices}."
    members = [f"Left out {place}: it is the voice of {name}, who is enrolled." for place, name in done.members.items()]
    notes = [*_left_out(done.without_speech), *moved_lines(done.moved, store.exported())]
    show(as_json, asdict(done), [line, *members, *notes])


@click.command("list")
@with_store
@with_json
def list_speakers(store: vox54.Store, as_json: bool) -> None:
    """List the enrolled speakers."""
    entries = store.speakers()
    kinds = {e.name: e.recipe + ", phrase" * e.phrase + ", digits" * e.digits for e in entries}
    rows = [(e.name, kinds[e.name], f"{e.speech_seconds:4.0f} s", f"{e.threshold:9.3f}") for e in entries]
    lines = (
        table(("name", "recipe", "speech", "threshold"), *rows) if rows else [f"Nobody is enrolled in {store.path}."]
    )
    lines += [f"The model of {e.name} is damaged: enrol them again with --replace." for e in entries if e.damaged]
    show(as_json, [asdict(entry) for entry in entries], lines)


@click.command()
@click.argument("name")
@with_store
@with_json
def remove(name: str, store: vox54.Store, as_json: bool) -> None:
    """Erase NAME's model, kept speech and level."""
    exported = store.exported()
    moved = store.remove(name)
    notes = [*moved_lines(moved, exported), *replaced_lines(name, exported)]
    show(as_json, {"name": name, "moved": moved}, [f"Removed {name}.", *notes])


@click.command()
@click.argument("name")
@click.argument("new")
@with_store
@with_json
def rename(name: str, new: str, store: vox54.Store, as_json: bool) -> None:
    """Give NAME the name NEW, with the same model and level."""
    exported = store.exported()
    store.rename(name, new)
    show(as_json, {"name": name, "new": new}, [f"{name} is now {new}.", *replaced_lines(name, exported)])


COMMANDS = enroll, verify, identify, calibrate, list_speakers, remove, rename
