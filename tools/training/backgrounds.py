"""Rebuilds the backgrounds that ship with the built-in recipes, or with those named, from the shared speech.

That of `neural` comes from tools.training.neural.command. Each keeps its margins, which `make margins` fits anew.
"""

import sys

from tools.sets import SPEECH, augmentation_files
from vox54.recipes.files import BUILT_IN
from vox54.systems.recipes import read_recipe
from vox54.systems.system import needs_background
from vox54.verification.background import build_background

if __name__ == "__main__":
    rooms, noises = augmentation_files()
    for name in sys.argv[1:] or [name for name in BUILT_IN if name != "neural"]:
        if needs_background(recipe := read_recipe(name)) and (output := recipe.background):
            count = build_background(SPEECH / "background", output, recipe=name, rooms=rooms, noises=noises)
            print(f"{name} learnt from {count} speakers, {len(rooms)} rooms and {len(noises)} noises.", flush=True)
