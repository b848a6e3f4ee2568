"""Small networks of random weights and shapes, in the place of the one that ships."""

import numpy as np
from hypothesis import strategies as st

from vox54.core.convolutions import Network, Shape
from vox54.core.layers import Layer
from vox54.systems.system import System

SMALL = Shape(16, 8, 8, 2, 2, 2), Shape(16, 8, 1, 2, 4, 5), Shape(16, 1, 1, 1, 4, 8)


@st.composite
def shapes(draw):
    """Any that keep to the rules of vox54_data.h, and fit the assembly's memory."""
    found, positions, channels, period, first = [], 64, 1, 1, 1
    for left in reversed(range(draw(st.integers(2, 3)))):
        span = draw(st.integers(min(4, positions), min(positions, 6))) if left else positions
        stride = draw(st.integers(4, 6))
        every = draw(st.sampled_from([1, 2] if left or period > 1 else [2]))
        taps = 2 if channels == 1 else draw(st.integers(1, min(448 // (span * channels), 3)))
        first += period * (every - 1) + draw(st.integers(0, period - 1))
        positions, channels, period = (
            (positions - span) // stride + 1,
            draw(st.sampled_from([16, 16 + 16 * (not left)])),
            period * every,
        )
        found.append(Shape(channels, span, stride, taps, period, first))
    return found


def background_with(shapes, shifts=(6, 8, 8), seed=54):
    rng, layers, channels = np.random.default_rng(seed), [], 1
    for shape, shift in zip(shapes, shifts, strict=False):
        weights = rng.integers(-128, 128, (shape.outputs, shape.span * shape.taps * channels), np.int8)
        layers.append(Layer(weights, rng.integers(-(2**16), 2**16, shape.outputs, np.int32), shift))
        channels = shape.outputs
    sites = {"mean_voice": np.zeros(channels), "covariance": np.eye(channels) / 100, "to_site": np.eye(channels) / 4}
    return {**System.named("neural").background, **sites, **Network(shapes, layers).arrays("layer")}


def small_recipe(folder):
    np.savez(folder / "small.npz", **background_with(SMALL))
    (folder / "small.toml").write_text('base = "neural"\nbackground = "small.npz"')
    return folder / "small.toml"
