"""Checks that a background's arrays have the sizes that the C will take on trust."""

from vox54.convolutions import chain
from vox54.native import LIMITS
from vox54.recipe import Recipe
from vox54.structs import Struct


def _layer(layer: Struct, width: int, most: int) -> bool:
    count = layer["count"]
    return (
        0 < count <= most and (layer["width"], layer["biases"].shape) == (width, (count,)) and 2 <= layer["shift"] <= 30
    )


def _network(network: Struct, width: int) -> bool:
    words, last = width * network["taps"], None
    for last in chain(network):
        fits = last["positions"] > 0 and 0 <= (last["positions"] - 1) * last["step"] <= words - last["window"]
        arrays = last["weights"].shape, last["biases"].shape
        whole = arrays == ((last["window"] / 2, last["outputs"]), (last["outputs"],)) and last["outputs"] % 16 == 0
        if not (fits and whole and last["pitch"] >= last["outputs"] > 0 and 0 <= last["shift"] <= 16):
            return False
        words = last["positions"] * last["pitch"]
    return network["taps"] > 0 and last is not None and last["positions"] == 1


def _shared(shared: Struct, width: int, units: int) -> bool:
    if shared.ctype == "vox54_codebook":
        return shared["width"] == width and shared["size"] > 0 and shared["size"] % 4 == 0
    if shared.ctype == "vox54_gamma_background":
        sizes = {shared[name].shape for name in ("a", "c_q12", "top_q10")}
        return sizes == {(width,)} and _shared(shared["densities"], width, units)
    return _layer(shared, 2 * width, units) if shared.ctype == "vox54_layer" else _network(shared, width)


def is_sound(tables: Struct, recipe: Recipe) -> bool:
    """`tables` is the recipe's vox54_recipe."""
    layout, extras, width = tables["layout"], tables["extras"], recipe.unprojected_width
    return (
        (layout["width"], layout["scale_q12"].shape) == (recipe.width, (width,))
        and layout["usual"].shape == (max(len(recipe.statics), 1),)
        and (not extras["projection"] or _layer(extras["projection"], width, width))
        and (not tables["shared"] or _shared(tables["shared"], recipe.width, min(extras["units"], LIMITS["units"])))
    )
