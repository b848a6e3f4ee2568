"""The generated files through which the assembly and the C share their constants, offsets and sizes."""

from collections.abc import Sequence

from vox54.base.templates import Templates
from vox54.core.native import CONSTANTS, MATCHER_IDS
from vox54.targets.c54x.boards import C5416
from vox54.targets.c54x.declarations import assembly_type
from vox54.targets.c54x.image import Image
from vox54.targets.c54x.layout import layout_of, nested_offsets
from vox54.targets.c54x.variants import MOST_TAPS, VARIANTS, Variant
from vox54.targets.c54x.weights import Section

# The structs that the assembly reads, by the prefix of their offsets there.
STRUCTS = {
    "r": "vox54_recipe",
    "x": "vox54_extras",
    "model": "vox54_model",
    "claim": "vox54_claim",
    "filter": "vox54_filter",
    "book": "vox54_codebook",
    "vq": "vox54_vq_voice",
    "neural": "vox54_neural_voice",
    "network": "vox54_neural_background",
    "conv": "vox54_convolution",
}

render = Templates("vox54.targets.c54x").render


def _struct_words() -> dict[str, int]:
    return {name: layout_of(assembly_type(name)).words for name in STRUCTS.values()}


def assembly_includes(variant: Variant, weights: Sequence[Section] = ()) -> dict[str, str]:
    """The text of the generated files that kernels.asm includes, by name."""
    sizes = {"FFT": variant.fft, "MAX_FRAME": variant.frame, "MAX_BANDS": variant.bands, "MAX_CEPSTRA": variant.cepstra}
    sizes["MAX_TAPS"] = MOST_TAPS
    held = [name for each in VARIANTS.values() for name in each.matchers]
    constants = {name: value for name, value in vars(CONSTANTS).items() if name not in sizes}
    constants |= {f"MATCHER_{name.upper().replace('-', '_')}": MATCHER_IDS[name] for name in held}
    words = _struct_words()
    structs = [(prefix, name, words[name], nested_offsets(assembly_type(name))) for prefix, name in STRUCTS.items()]
    return {
        "variant.inc": render("variant.inc", variant=variant, variants=VARIANTS, sizes=sizes),
        "constants.inc": render("constants.inc", constants=constants, structs=structs),
        "weights.inc": render("weights.inc", sections=weights),
    }


def sizes_header(variant: Variant) -> str:
    """The text of vox54_c54x_sizes.h, which tells the C how large the assembly's state is."""
    symbols = Image(C5416, variant).program.symbols  # this board has every variant, and the state is the same on all
    return render("vox54_c54x_sizes.h", symbols=symbols, fft=variant.fft, structs=_struct_words())
