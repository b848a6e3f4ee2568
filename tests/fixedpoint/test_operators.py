from pathlib import Path

import numpy as np
import pytest

from tests.support.compiling import OTHER_COMPILERS, build, other_compiler, output_of
from tools.sets import ROOT
from vox54.core.native import BACKENDS

FLAGS = {
    "portable": [],
    "sse2": ['-DFX_BACKEND="fx_lanes_sse2.h"'],
    "neon": ['-DFX_BACKEND="fx_lanes_neon.h"'],
    "avx2": ["-mavx2", '-DFX_BACKEND="fx_lanes_avx2.h"'],
    "avx512": ["-mavx512bw", "-mavx512cd", '-DFX_BACKEND="fx_lanes_avx512.h"'],
}


@pytest.mark.parametrize("backend", [*BACKENDS, *OTHER_COMPILERS])
def test_operators_equal_exact_arithmetic(needs, backend, tmp_path):
    rng, count = np.random.default_rng(54), 2**17
    edges = [2**bit + step for bit in range(31) for step in (-1, 0, 1)]
    every_mantissa = np.arange(2**15, 2**16) << 14
    a = np.r_[edges, every_mantissa, 2 ** rng.uniform(0, 30.99, count) * rng.choice([-1, 1], count)][:count].astype(int)
    b = rng.permutation(a)
    np.c_[a, b].astype(np.int32).tofile(tmp_path / "values")

    program, source, emulator = tmp_path / "operators", Path(__file__).with_name("operators.c"), []
    if backend in BACKENDS:
        build(program, [source], *FLAGS[backend])
    else:
        compiler, emulator = other_compiler(needs, backend)
        output_of(*compiler, "-O2", *FLAGS["neon"] * (backend == "arm"), f"-I{ROOT}/fixedpoint", source, "-o", program)
    results = np.loadtxt(output_of(*emulator, program, tmp_path / "values").splitlines(), int)
    norm, log2_q10, headroom, high, low, product, less, wide, exp2_q21, words, shifted, quotient = results.T

    np.testing.assert_array_equal(norm, [31 - abs(value).bit_length() for value in a.tolist()])
    assert np.abs(log2_q10 - 1024 * np.log2(np.maximum(abs(a), 1))).max() < 0.7
    assert ((abs(a) << headroom) + 2**15 >> 16).max() == 32736
    assert (abs(a) << headroom)[headroom < 16].min() >= 32736 << 15
    np.testing.assert_array_equal(high * 2**16 + low, 3 * a - 2 * b)
    np.testing.assert_array_equal(low, 3 * a.astype(np.int16).astype(int) - 2 * b.astype(np.int16).astype(int))
    np.testing.assert_array_equal(product, (a >> 16) * (b >> 16))
    np.testing.assert_array_equal(less, a < b)
    assert np.abs(wide - (a >> 1) * b / 2**31).max() < 4
    np.testing.assert_allclose(exp2_q21, 2 ** (21 - (abs(a) >> 14) / 1024), rtol=2e-4, atol=1)
    np.testing.assert_array_equal(words, a.astype(np.int16).astype(int) - b.astype(np.int16).clip(-999, 999))
    np.testing.assert_array_equal(shifted, a >> (b & 15) + 15 << (a & 15))
    np.testing.assert_array_equal(quotient, np.sign(a) * np.minimum((abs(a) << 14) // (abs(b) + 1), 32767))
