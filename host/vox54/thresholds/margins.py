"""Finds the margins that are added to what the cohort scores. `make margins` fits them, and backgrounds keep them."""

from functools import cache

from vox54.base.arrays import Array, Arrays, unpack
from vox54.recipes.files import BUILT_IN, DEFAULT
from vox54.recipes.recipe import Recipe
from vox54.systems.recipes import read_recipe
from vox54.systems.system import MARGINS, System


def margins_of(system: System) -> Array:
    """Those in its background, or else those of the nearest built-in recipe."""
    name = MARGINS[system.recipe.phrase]
    return (system.background if name in system.background else built_in_margins(system.recipe))[name]


@cache
def built_in_margins(recipe: Recipe) -> Arrays:
    """Those of the nearest built-in recipe: by its matcher first, and then by its features.

    Margins count in the cohort's own scores, so they carry over to other settings and backgrounds.
    """

    def distance(other: Recipe) -> tuple[bool, ...]:
        return other.matcher != recipe.matcher, other.streams != recipe.streams, other.name != DEFAULT

    path = min(map(read_recipe, BUILT_IN), key=distance).background
    assert path
    return {name: array for name, array in unpack(path.read_bytes(), str(path)).items() if name in MARGINS.values()}
