"""The commands that copy a store, or one person of it."""

from dataclasses import asdict
from typing import Any

import click

import vox54
from vox54.cli.common import alike_lines, moved_lines, replaced_lines, show, with_json, with_sounds_like, with_store

with_overwrite = click.option("--replace", is_flag=True, help="Overwrite FILE, if it exists.")


@click.command()
@click.argument("file")
@with_overwrite
@with_store
@with_json
def backup(file: str, replace: bool, store: vox54.Store, as_json: bool) -> None:
    """Copy the store to FILE, even while it is in use."""
    store.backup(file, replace=replace)
    show(as_json, {"file": file}, [f"Copied {store.path} to {file}. It holds voices and keys, so keep it secret."])


@click.command("export-person")
@click.argument("name")
@click.argument("file")
@with_overwrite
@with_store
@with_json
def export_person(name: str, file: str, replace: bool, store: vox54.Store, as_json: bool) -> None:
    """Write NAME alone to FILE, for another site."""
    store.export_person(name, file, replace=replace)
    show(as_json, {"name": name, "file": file}, [f"Wrote {name} to {file}. It holds their voice, so keep it secret."])


@click.command("import-person")
@click.argument("file")
@click.argument("name", required=False)
@click.option("--as", "new_name", metavar="NEW", help="Store them under this name.")
@click.option("--replace", is_flag=True, help="Replace the model of anyone with that name, who keeps their level.")
@with_sounds_like
@with_store
@with_json
def import_person(store: vox54.Store, as_json: bool, **options: Any) -> None:
    """Enrol the person in FILE. From a backup, give their NAME."""
    done, exported = store.import_person(**options), store.exported()
    lines = [
        f"Imported {done.name}. If this site has another microphone, add recordings from it with `vox54 enroll --add`.",
        *alike_lines(done.name, done.sounds_like),
        *moved_lines(done.moved, exported),
        *replaced_lines(done.name, exported),
    ]
    show(as_json, asdict(done), lines)


COMMANDS = backup, export_person, import_person
