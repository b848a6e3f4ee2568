"""Small networks of random weights and shapes, in the place of the one that ships."""

import numpy as np
from hypothesis import strategies as st

from vox54.core.layers import Layer
from vox54.core.network import Branch, Shape, Source, network_arrays
from vox54.systems.system import System

SMALL = (
    (Shape(16, 8, 8, 2, 2, 2), Shape(16, 8, 1, 2, 4, 5), Shape(16, 1, 1, 1, 4, 8)),
    (Shape(16, 64, 1, 2, 2, 2, Source.CENTRED_VECTORS, linear=True), Shape(16, 1, 1, 2, 4, 5)),
)


@st.composite
def branch(draw, source):
    found, positions, channels, period, first = [], 64, 1, 1, 1
    for left in reversed(range(draw(st.integers(2, 3)))):
        span = draw(st.integers(min(4, positions), min(positions, 6)) | st.just(positions)) if left else positions
        stride = draw(st.integers(4, 6))
        every = draw(st.sampled_from([1, 2] if left or period > 1 else [2]))
        taps = 2 if channels == 1 else draw(st.integers(1, min(448 // (span * channels), 3)))
        first += period * (every - 1) + draw(st.integers(0, period - 1))
        positions, channels, period = (
            (positions - span) // stride + 1,
            draw(st.sampled_from([16, 16 + 16 * (not left)])),
            period * every,
        )
        found.append(Shape(channels, span, stride, taps, period, first, 0 if found else source, draw(st.booleans())))
    return found


@st.composite
def shapes(draw):
    """Those of any branches that keep to the rules of vox54_data.h, and fit the assembly's memory."""
    sources = draw(st.permutations([Source.VECTORS, Source.VECTORS, Source.CENTRED_VECTORS]))
    return [draw(branch(source)) for source in sources[: draw(st.integers(1, 3))]]


def background_with(shapes, shifts=(6, 8, 8), seed=54):
    """The weights of each layer have 4, 5 or 8 bits."""
    rng, branches = np.random.default_rng(seed), []
    for chain in shapes:
        layers, channels = [], 1
        for shape, shift in zip(chain, shifts, strict=False):
            most, size = rng.choice([8, 16, 128]), (shape.outputs, shape.span * shape.taps * channels)
            weights = rng.integers(-most, most, size, np.int8)
            layers.append(Layer(weights, rng.integers(-(2**16), 2**16, shape.outputs, np.int32), shift))
            channels = shape.outputs
        branches.append(Branch(chain, layers))
    size = sum(chain[-1].outputs for chain in shapes)
    sites = {"mean_voice": np.zeros(size), "covariance": np.eye(size) / 100, "to_site": np.eye(size) / 4}
    usual = {"usual": rng.integers(-4000, 0, 64, np.int16)}
    return {**System.named("neural").background, **sites, **usual, **network_arrays(branches, "layer")}


def small_recipe(folder):
    np.savez(folder / "small.npz", **background_with(SMALL))
    (folder / "small.toml").write_text('base = "neural"\nbackground = "small.npz"')
    return folder / "small.toml"
