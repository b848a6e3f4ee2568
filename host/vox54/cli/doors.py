"""The commands that guard resources, and the two ends of the link."""

import logging
import signal
import sys
import threading
from dataclasses import asdict
from typing import Any

import click

import vox54
from vox54.base.names import canonical
from vox54.cli.common import (
    STATUS,
    audio_source,
    show,
    table,
    with_json,
    with_layout,
    with_mic,
    with_phrase,
    with_recipe,
    with_store,
)
from vox54.cli.terminal import LogHandler, printing, say

REASONS = {
    "unknown-resource": "there is no such resource",
    "unknown-name": "nobody of that name is enrolled",
    "no-level": "they have no level",
    "low-level": "their level is too low",
    "locked": "the name is locked, after too many failures",
    "no-digits": "it takes only prompted attempts, and they have not enrolled their digits",
    "no-prompt": "they must say a prompt; draw one with `vox54 prompt`, or give --mic",
    "expired": "the prompt has expired",
    "dropped": "a later attempt took this one's place",
    **dict.fromkeys(["wrong-voice", "wrong-words"], "the speech does not match"),  # an impostor must not learn which
    "no-speech": "there was too little speech",
    "model-changed": "they were removed, or enrolled again, meanwhile",
    "timed-out": "the attempt took too long",
}
OUTCOMES = {
    "opened": "opened",
    "enrolled": "enrolled",
    "denied": "denied",
    "no-speech": "denied: there was too little speech",
    "no-link": "denied: the server did not answer; it is out of reach, or does not know this key",
    "wrong-model": "denied: the model was made for another recipe; give the unit the person's --recipe and --phrase",
    "unit-fault": "denied: the unit failed",
}
UNHEARD = "denied without listening: the name is locked, unknown or not allowed here; `vox54 log` says which"

with_level = click.option("--level", type=int, required=True, metavar="N", help="A whole number from 0.")
with_baud = click.option("--baud", type=int, default=115200, show_default=True, help="Of serial ports.")


@click.command()
@click.argument("name")
@with_level
@with_store
@with_json
def grant(name: str, level: int, store: vox54.Store, as_json: bool) -> None:
    """Let NAME open resources of up to this level."""
    store.grant(name, level)
    show(as_json, {"name": name, "level": level}, [f"{name} has level {level}."])


@click.command()
@click.argument("name")
@with_store
@with_json
def revoke(name: str, store: vox54.Store, as_json: bool) -> None:
    """Take NAME's level away."""
    store.grant(name, None)
    notes = ["An earlier export still accepts them, until you export again."] * (canonical(name) in store.exported())
    show(as_json, {"name": name, "level": None}, [f"{name} has no level, and can open nothing.", *notes])


@click.command()
@click.argument("resource")
@with_level
@click.option("--prompted/--no-prompted", default=None, help="Whether to refuse people who have no digits.")
@with_store
@with_json
def protect(resource: str, level: int, prompted: bool | None, store: vox54.Store, as_json: bool) -> None:
    """Make RESOURCE need this level or higher."""
    store.protect(resource, level, prompted=prompted)
    prompted = canonical(resource) in store.levels().prompted
    line = f"{resource} needs level {level}{', and a prompted attempt' * prompted}."
    show(as_json, {"resource": resource, "level": level, "prompted": prompted}, [line])


@click.command()
@click.argument("resource")
@with_store
@with_json
def unprotect(resource: str, store: vox54.Store, as_json: bool) -> None:
    """Delete RESOURCE. Every attempt on it is then denied."""
    store.unprotect(resource)
    show(as_json, {"resource": resource}, [f"Deleted {resource}. Every attempt on it is now denied."])


@click.command()
@click.argument("name")
@with_store
@with_json
def unlock(name: str, store: vox54.Store, as_json: bool) -> None:
    """End the lock that failed attempts put on NAME."""
    store.unlock(name)
    show(as_json, {"name": name}, [f"{name} is not locked."])


@click.command()
@with_store
@with_json
def levels(store: vox54.Store, as_json: bool) -> None:
    """List the people and the resources, with their levels, locks and units."""
    found = store.levels()
    shown = {name: "none" if n is None else n for name, n in found.people.items()} | dict.fromkeys(
        found.revoked, "revoked"
    )
    people = [(name, level, found.locked.get(name, "")) for name, level in shown.items()]
    units = {name: ", ".join(unit for unit, at in found.units.items() if at == name) for name in found.resources}
    needs = {name: f"{level}{', prompted' * (name in found.prompted)}" for name, level in found.resources.items()}
    resources = [(name, needs[name], units[name]) for name in found.resources]
    lines = [
        *table(("person", "level", "locked until"), *people),
        "",
        *table(("resource", "level", "units"), *resources),
    ]
    show(as_json, asdict(found), lines)


@click.command()
@click.argument("resource")
@click.argument("name")
@with_store
@with_json
def prompt(resource: str, name: str, store: vox54.Store, as_json: bool) -> int:
    """Draw the digits that NAME must say in the AUDIO of their next `access`."""
    drawn = store.prompt(resource, name)
    show(as_json, asdict(drawn), [drawn.digits or f"denied: {REASONS[drawn.reason or '']}"])
    return STATUS["accept" if drawn else "reject"]


@click.command()
@click.argument("resource")
@click.argument("name")
@click.argument("audio", required=False)
@with_mic
@with_layout
@with_store
@with_json
def access(resource: str, name: str, rate: int | None, store: vox54.Store, as_json: bool, **source: Any) -> int:
    """Grant or deny RESOURCE to whoever claims in AUDIO to be NAME."""
    attempt = store.access(resource, name, audio_source(rate=rate, **source), rate=rate)
    show(as_json, asdict(attempt), ["granted" if attempt else f"denied: {REASONS[attempt.reason]}"])
    return STATUS["accept" if attempt else "no-speech" if attempt.reason == "no-speech" else "reject"]


@click.command()
@with_store
@with_json
def invitations(store: vox54.Store, as_json: bool) -> None:
    """List the names that units are waiting to enrol."""
    found = store.invitations()
    rows = [(i.name, i.unit, "yes" if i.replace else "no", i.expires) for i in found]
    lines = table(("name", "unit", "replaces", "expires"), *rows) if rows else [f"{store.path} has no invitations."]
    show(as_json, [asdict(invited) for invited in found], lines)


@click.command()
@click.argument("name")
@with_store
@with_json
def withdraw(name: str, store: vox54.Store, as_json: bool) -> None:
    """End NAME's invitations to enrol at a unit."""
    units = store.withdraw(name)
    show(as_json, {"name": name, "units": units}, [f"{name} is no longer invited at {', '.join(units)}."])


@click.group()
def key() -> None:
    """Issue and revoke the keys of units."""


@key.command()
@click.argument("unit")
@click.option("--resource", required=True, help="The one that it guards.")
@click.option("-o", "--output", metavar="FILE", help="A key file, for `vox54 unit`. A board needs none.")
@with_store
@with_json
def issue(unit: str, resource: str, output: str | None, store: vox54.Store, as_json: bool) -> None:
    """Make UNIT, with a key of its own."""
    store.issue_key(unit, resource, output)
    advice = f"Keep {output} secret." if output else "`vox54 export --unit` puts its key in a board's firmware."
    show(as_json, {"unit": unit, "resource": resource, "file": output}, [f"{unit} guards {resource}. {advice}"])


@key.command("revoke")
@click.argument("unit")
@with_store
@with_json
def revoke_key(unit: str, store: vox54.Store, as_json: bool) -> None:
    """Erase UNIT and its key."""
    store.revoke_key(unit)
    show(as_json, {"unit": unit}, [f"The key of {unit} opens nothing now."])


@click.command()
@click.option("--listen", default="127.0.0.1:5454", show_default=True, metavar="HOST:PORT", help="Port 0 picks one.")
@click.option("--serial", multiple=True, metavar="PORT", help="A serial port with one unit. Repeat for several.")
@with_baud
@with_store
def serve(store: vox54.Store, **lines: Any) -> None:
    """Answer units, until interrupted."""
    stop = threading.Event()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: stop.set())
    with printing(LogHandler("%(asctime)s %(message)s"), logging.INFO), vox54.Server(store, **lines) as server:
        say([f"Listening on {', '.join([server.address, *lines['serial']])}."])
        while not stop.wait(0.5):  # on Windows, an endless wait would not see the signal
            pass


@click.command()
@click.argument("name", required=False)
@click.argument("audio", nargs=-1)
@click.option("--key", "key_file", required=True, metavar="FILE", help="From `vox54 key issue -o`.")
@click.option("--server", default="", metavar="HOST:PORT", help="By default, this PC's.")
@click.option("--serial", metavar="PORT", help="Reach the server through this serial port instead.")
@with_baud
@with_recipe
@with_phrase
@with_mic
@with_layout
@with_json
def unit(
    name: str | None, audio: list[str], mic: bool, device: str | None, rate: int | None, as_json: bool, **options: Any
) -> int:
    """Be a door unit, and claim NAME.

    With --mic and no NAME, it takes one name after another from standard input.
    """
    source, door, status = audio_source(audio, mic, device, rate), vox54.Unit(**options), 0
    for claimed in [name] if name is not None else filter(None, map(str.strip, sys.stdin)):
        visit = door.attempt(claimed, source, rate=rate)
        show(
            as_json,
            asdict(visit),
            [UNHEARD if visit.outcome == "denied" and not visit.listened else OUTCOMES[visit.outcome]],
        )
        status = STATUS.get(visit.outcome, 0 if visit or visit.outcome == "enrolled" else 1)
    return status


COMMANDS = grant, revoke, protect, unprotect, unlock, levels, prompt, access, invitations, withdraw, key, serve, unit
