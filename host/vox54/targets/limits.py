"""The sizes that an export's vox54_limits.h gives the core, so that the chip spends no spare word."""

from vox54.core.structs import Struct
from vox54.systems.system import System


def limits_of(system: System, resampling_filter: Struct | None) -> dict[str, int]:
    """The value of each size, by the name of its macro. C has no empty array, so an unused one gets a length of 1."""
    recipe, analysis, workspace = system.recipe, system.recipe.analysis, system.matcher.workspace
    return {
        "VOX54_MAX_FRAME": analysis.frame,
        "VOX54_MAX_HOP": analysis.hop,
        "VOX54_MAX_FFT": analysis.fft,
        "VOX54_MIN_SEED": analysis.seed,
        "VOX54_MAX_BANDS": analysis.bands,
        "VOX54_MAX_ORDER": recipe.order,
        "VOX54_MAX_VALUES": recipe.frame_values,
        "VOX54_MAX_SHIFTED": recipe.shifted.past_words or 1,
        "VOX54_MAX_WIDTH": recipe.unprojected_width,
        "VOX54_WIDTH": recipe.width,
        "VOX54_MAX_UNITS": workspace.units or 1,
        "VOX54_MAX_CELLS": workspace.cells or 1,
        "VOX54_MAX_MEMORY": workspace.memory or 1,
        "VOX54_MAX_EMBEDDING": workspace.embedding or 1,
        "VOX54_MAX_TAPS": resampling_filter["taps"] if resampling_filter else 1,
    }
