import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.vq import kmeans2, vq

import vox54
from vox54.core import native
from vox54.core.structs import codebook_struct


@given(st.integers(1, 70), st.integers(1, 40), st.integers(1, 70), st.integers(1, 16), st.integers(1, 16))
def test_search_is_exact_for_any_words(frames, size, width, vector_bits, word_bits):
    rng = np.random.default_rng(frames)
    vectors, words = (
        rng.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), (count, width), np.int16)
        for count, bits in ((frames, vector_bits), (size, word_bits))
    )
    squared = np.square(vectors[:, None].astype(int) - words).sum(2)
    assert vox54.distortion(vectors, words) == squared.min(1).mean()
    for backend in native.BACKENDS:
        np.testing.assert_array_equal(native.nearest(words, vectors, backend)[0], squared.argmin(1))


@pytest.mark.parametrize("length", [16383, 16384, 23170, 32767])
def test_opposite_corners_do_not_overflow(length):
    corner = np.full((1, 2), length, np.int16)
    assert vox54.distortion(corner, -corner) == 8 * length**2


@given(st.integers(7000, 12000), st.integers(5000, 5600))
def test_vectors_at_the_edge_of_32_bits(vector, word):
    assert (
        vox54.distortion(np.full((40, 18), vector, np.int16), np.full((4, 18), -word, np.int16))
        == 18 * (vector + word) ** 2
    )


@pytest.mark.parametrize("backend", native.BACKENDS)
def test_the_shortlist_keeps_ties_in_order(backend):
    vectors, words = np.random.default_rng(54).integers(-1, 2, (2, 100, 4), np.int16)
    order = np.argsort(np.square(vectors[:, None] - words).sum(2), kind="stable")
    np.testing.assert_array_equal(native.shortlist(codebook_struct(words), vectors, backend)[0], order[:, :3])


@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
@pytest.mark.parametrize(
    ("folder", "size"),
    [("enroll/1255", 128), ("enroll/251", 50), ("../lossless", 128), ("test-15s/1272", 128), ("test-5s/700", 16)],
)
def test_lbg_is_within_one_percent_of_the_best_of_three_k_means(read, folder, size):
    features = vox54.mfcc(vox54.load(read / folder))
    points = features.astype(float)
    best = min(np.mean(vq(points, kmeans2(points, size, 25, minit="points", rng=n)[0])[1] ** 2) for n in range(3))
    codebook = vox54.lbg(features, size)
    assert (codebook.shape, codebook.dtype) == ((size, 18), np.int16)
    assert vox54.distortion(features, codebook) < 1.01 * best


@pytest.mark.parametrize("size", [5, 8])
def test_lbg_finds_every_distinct_frame(size):
    features = np.array([[-32768], [32767], [0], [1], [7]], np.int16).repeat([900, 1, 50, 2, 1], axis=0)
    assert vox54.distortion(features, vox54.lbg(features, size)) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: vox54.lbg(x, 11), "11 codewords need at least as many frames, not 10"),
        (lambda x: vox54.lbg(x, 0), "size must be a whole number from 1"),
        (lambda x: vox54.lbg(x / 2, 2), "2-D int16 array, not 2-D float64"),
        (lambda x: vox54.distortion(x, x[:, :3]), "4 dimensions, but the codebook has 3"),
        (lambda x: vox54.distortion(x[:0], x), "features is empty"),
    ],
)
def test_bad_arrays_are_named(call, message):
    with pytest.raises(vox54.Vox54Error, match=message):
        call(np.zeros((10, 4), np.int16))
