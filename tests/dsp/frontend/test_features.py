"""Each feature against an independent library, and the C against that."""

import librosa
import numpy as np
import pytest
import scipy
from sklearn.decomposition import PCA

import vox54
from tests.support.signals import extremes
from vox54.core import native
from vox54.frontend.front_end import FrontEnd
from vox54.recipes.analysis import WINDOWS, Analysis
from vox54.reference import bit_true, ideal, prediction
from vox54.systems.recipes import read_recipe
from vox54.verification.background import principal_components


@pytest.fixture(scope="module")
def speech(readers):
    return vox54.load(sorted((readers / "minutes").iterdir())[:4], to_rate=11025)


def heard(samples, **settings):
    """The C's taps, and the ideal algorithm's trace."""
    front_end = FrontEnd(read_recipe("vq-plain", settings), {})
    tapped = native.Session(front_end.bare).listen(samples, ["cepstra_q9", "predicted_q11", "voiced", "vectors"])
    return tapped, ideal.trace(front_end, samples, tapped["voiced"])


def snr_db(got, true):
    return 10 * np.log10(np.sum(np.square(true)) / np.sum(np.square(got - true)))


@pytest.mark.usefixtures("shared")  # the SNR was measured on lossless speech
@pytest.mark.parametrize("window", WINDOWS)
def test_each_window_gives_librosas_cepstra(speech, window):
    emphasised = scipy.signal.lfilter([1, -0.95], 1, speech)
    taper = np.pad(scipy.signal.get_window(window, 330, fftbins=False), (0, 512 - 330))
    power = np.abs(librosa.stft(emphasised, n_fft=512, hop_length=110, window=taper, center=False)[:-1]) ** 2
    bands = Analysis().mel_filters() @ power
    expected = librosa.feature.mfcc(S=np.log(bands), n_mfcc=19)[1:].T
    loud = bands.sum(0) > bands.sum(0).max() / 1e4
    assert snr_db(vox54.mfcc(speech, window=window)[: len(loud)][loud] / 512, expected[loud]) > 54


@pytest.mark.usefixtures("shared")  # the SNR was measured on lossless speech
@pytest.mark.parametrize("order", [4, 12, 18, 31])
def test_lpc_solves_the_normal_equations_and_lpcc_is_its_cepstrum(speech, order):
    tapped, floats = heard(speech, streams=["lpc", "lpcc"], lpc_order=order)
    expected = []
    for frame in floats.windowed:
        lags = np.correlate(frame, frame, "full")[len(frame) - 1 :]
        a = scipy.linalg.solve_toeplitz(np.r_[lags[0] * (1 + 2**-13), lags[1:order]], lags[1 : order + 1])
        cepstrum = 2 * np.fft.irfft(-np.log(np.abs(np.fft.rfft(np.r_[1, -a], 2**14))))
        expected.append(np.r_[a, cepstrum[1 : order + 1]] * 2048)
    np.testing.assert_allclose(floats.predicted, expected, atol=0.01)
    for got, true in zip(np.hsplit(tapped["predicted_q11"], 2), np.hsplit(floats.predicted, 2), strict=True):
        assert snr_db(got, true) > 42  # on every frame, however quiet


@pytest.mark.parametrize("name", extremes())
def test_no_signal_makes_the_predictor_unstable(name):
    tapped, _ = heard(extremes(6000)[name], streams=["lpc"], lpc_order=31, dc_removal=False, pre_emphasis=0)
    poles = [np.abs(np.roots(np.r_[1, -a / 2048])).max(initial=0) for a in tapped["predicted_q11"]]
    assert max(poles) < 1.001  # rounding to Q11 can put a pure tone's pole on the circle
    assert tapped["predicted_q11"].any() == (name not in ("silence", "impulses"))


def test_an_unstable_reflection_ends_the_recursion():
    """No frame has these lags: the second reflection would be -4.3."""
    a_q25 = prediction.levinson_durbin_q25(np.array([[1], [0.9], [0], [0.5]]) * 2**30)
    np.testing.assert_allclose(a_q25.ravel() / 2**25, [0.9, 0, 0], atol=1e-6)


def test_the_usual_39_are_librosas_deltas(speech):
    tapped, floats = heard(speech, cepstra=12, loudness=True, deltas=True, double_deltas=True)
    middle, tracks = np.flatnonzero(tapped["voiced"]) - 3, np.c_[floats.cepstra, floats.logs[:, -1] * 256 / np.log(2)]
    changes = [
        librosa.feature.delta(tracks, width=7, order=n, axis=0)[middle] * gain for n, gain in ((1, 7), (2, 10.5))
    ]
    np.testing.assert_allclose(floats.vectors[:, 13:39], (np.hstack(changes) / 8).clip(-2047, 2047), atol=1e-6)
    assert tapped["vectors"].shape == (len(middle), 40)
    assert snr_db(tapped["vectors"], floats.vectors) > 45


def test_shifted_deltas_follow_their_definition(speech):
    tapped, _ = heard(speech, streams=["sdc"], sdc="7-2-3-5")
    c = tapped["cepstra_q9"].astype(int)
    middle = np.flatnonzero(tapped["voiced"]) - 3
    first = middle[middle >= 15] - 4 * 3
    expected = np.hstack([c[first + 3 * block + 2, :7] - c[first + 3 * block - 2, :7] for block in range(5)])
    np.testing.assert_array_equal(tapped["vectors"][middle >= 15, :35], bit_true.rounded(expected, 3))


def test_the_projection_is_scikit_learns(speech):
    vectors = heard(speech, streams=["mfcc", "lpc"])[0]["vectors"]
    projection, expected = (
        principal_components(vectors, 11, 256),
        256 * PCA(11, whiten=True).fit_transform(vectors * 1.0),
    )
    np.testing.assert_allclose(np.abs(projection(vectors)[:, :11]), np.abs(expected), atol=1e-6)
    assert not projection(vectors)[:, 11].any()
    assert snr_db(projection.rounded()(vectors), projection(vectors)) > 60


def test_columns_are_named_in_the_order_of_a_vector(demo, recipe_file):
    recipe = recipe_file('base = "vq-plain"\nstreams = ["sdc", "lpcc"]\nsdc = "2-1-3-2"', lpc_order=4, loudness=True)
    found = vox54.features(demo / "test/john/1.ogg", recipe=recipe)
    assert " ".join(found.columns) == "lpcc1 lpcc2 lpcc3 lpcc4 loudness sdc1_c1 sdc1_c2 sdc2_c1 sdc2_c2"
    assert np.mean(found.values[:, 4] < 0) > 0.9  # loudness is relative to the peak
    assert np.abs(found.values[:, 5:].mean(0)).max() < 9
