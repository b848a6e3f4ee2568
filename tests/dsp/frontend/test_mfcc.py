import inspect
from dataclasses import asdict

import numpy as np
import pytest

import vox54
from tools.figures.precision import LEVELS_DBFS, cepstral_error
from tools.sets import import_shared
from vox54.core import native
from vox54.recipes.analysis import Analysis, analysis_struct
from vox54.reference import ideal


@pytest.mark.parametrize("peak_dbfs", LEVELS_DBFS)
def test_it_follows_the_float64_textbook(shared, peak_dbfs):
    snr_db, worst = cepstral_error(peak_dbfs)
    assert snr_db > 59
    assert worst < 0.2


def test_the_ideal_reference_is_the_textbook(shared):
    peers = import_shared("peers")

    samples, analysis = vox54.load(shared / "speech/lossless/1272.flac"), Analysis()
    ours = ideal.cepstrum(analysis, ideal.mel(analysis, ideal.fft(analysis, ideal.window(analysis, samples))))
    np.testing.assert_allclose(ours, peers.mfcc_numpy(samples, np.float64), atol=1e-9)


@pytest.mark.parametrize(
    "settings",
    [
        {"rate": 8000, "frame": 200, "hop": 80, "fft": 256, "cepstra": 12},
        {"rate": 8000, "frame": 128, "hop": 64, "fft": 128, "bands": 15, "cepstra": 13, "pre_emphasis": 0.97},
        {"rate": 16000, "frame": 801, "hop": 161, "fft": 1024, "bands": 40, "low_hz": 60, "high_hz": 7000},
    ],
)
def test_keywords_change_the_front_end(demo, settings):
    samples, analysis = vox54.load(demo / "test/cori/1.ogg", to_rate=settings["rate"]), Analysis(**settings)
    true = ideal.cepstrum(analysis, ideal.mel(analysis, ideal.fft(analysis, ideal.window(analysis, samples))))
    error = vox54.mfcc(samples, **settings) / 512 - true
    assert 10 * np.log10(np.sum(true**2) / np.sum(error**2)) > 50


def test_every_setting_is_a_keyword():
    assert list(inspect.signature(vox54.mfcc).parameters)[1:] == list(asdict(Analysis()))


@pytest.mark.parametrize(("count", "frames"), [(0, 0), (329, 0), (330, 1), (439, 1), (440, 2), (70000, 634)])
def test_frames_are_not_padded_and_back_ends_agree(count, frames):
    samples = np.random.default_rng(54).integers(-32768, 32768, count, np.int16)
    cepstra = vox54.mfcc(samples)
    assert (cepstra.shape, cepstra.dtype) == ((frames, 18), np.int16)
    for backend in native.BACKENDS:
        np.testing.assert_array_equal(next(native.cepstra(analysis_struct(Analysis()), [samples], backend)), cepstra)


def test_strided_and_read_only_arrays_are_read_right():
    stereo = np.random.default_rng(54).integers(-999, 999, (4000, 2), np.int16)
    read_only = np.frombuffer(stereo[:, 1].tobytes(), np.int16)
    np.testing.assert_array_equal(vox54.mfcc(stereo[:, 1]), vox54.mfcc(read_only))


@pytest.mark.parametrize("samples", [np.zeros(999, int), np.zeros((999, 2), np.int16), [0] * 999, np.zeros(999, ">i2")])
def test_other_arrays_are_refused(samples):
    with pytest.raises(vox54.Vox54Error, match="1-D int16"):
        vox54.mfcc(samples)


def test_numpy_integers_serve_as_settings(demo):
    samples = vox54.load(demo / "test/john/1.ogg", to_rate=np.int16(11025))
    assert np.array_equal(vox54.mfcc(samples, rate=np.int16(11025), fft=np.int16(512)), vox54.mfcc(samples))
