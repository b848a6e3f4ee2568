import numpy as np
import pytest

import vox54
from vox54.recipes.files import BUILT_IN
from vox54.systems.recipes import read_recipe
from vox54.systems.system import System


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frame = 600", "a frame of 600 is longer than the FFT of 512"),
        ("fft = 128\nframe = 128\nbands = 64", "mel band 1 holds no FFT bin"),
        ("fft = 500", "power of two"),
        ("cepstra = 26", "cepstra must be a whole number from 1 to 25"),
        ("hop = 0", "hop must be"),
        ("high_hz = 7000", "high_hz must be"),
        ("pre_emphasis = nan", "pre_emphasis must be"),
        ("rate = '8000'", "rate must be a whole number"),
        ("rate = [8000]", "rate must be a whole number"),
        ("deltas = 1", "deltas must be true or false"),
        ("codebook_size = 30", "multiple of 4"),
        ("cepstrum = 12", "unknown key 'cepstrum'; did you mean 'cepstra'"),
        ("matcher = 'hmm'", "matcher must be one of chmm, dtw, gamma"),
        ("energy = true", "unknown key 'energy'; did you mean 'loudness'"),
        ("[lpc]\norder = 12", "unknown key 'lpc'; did you mean"),
        ("window = 'hanning'", "window must be one of hamming, hann, blackman"),
        ("streams = 'lpc'", "streams must be a list"),
        ("streams = []", "each of streams must be one of"),
        ("streams = [['lpc']]", "each of streams must be one of"),
        ("streams = ['sdc']\nsdc = '7-1-3'", "sdc must be N-d-P-k"),
        ("streams = ['sdc']\nsdc = '7-4-3-7'", "the d of sdc must be a whole number from 1 to 3"),
        (
            "streams = ['mfcc', 'lpc', 'lpcc']\ndouble_deltas = true",
            "values in a feature vector must be .* to 128, not 165",
        ),
        ("pca = 39", "pca must be a whole number from 0 to 38"),
        ("base = 'vq-plain'\npca = 12", "made for pca = 0, not 12; make one"),
        ("base = 'mfcc-chmm'\nmixtures = 128", "mixtures must be a whole number from 1 to 64"),
        ("base = 'hybrid-nn'\nhidden = [64]", "two layers"),
        ("base = 'hybrid-nn'\nhidden = [64, 33]", "must be even"),
        ("mixtures = 64", "the matcher vq has no setting mixtures; remove it, or choose another base"),
        ("base = 'gmm'\nmixtures = 64", "made for mixtures = 128, not 64"),
        ("base = 'other'", "base must be one of"),
        ("rate = fast", "line 1"),
        ("rate = 8000", "made for rate = 12000, not 8000; make one with `vox54 background"),
        ("background = 'absent.npz'", "no background file"),
        ("background = 'custom.toml'", "not made by vox54"),
    ],
)
def test_an_impossible_recipe_is_explained(recipe_file, text, message):
    with pytest.raises(vox54.Vox54Error, match=message):
        System.named(recipe_file(text))


def test_a_recipe_saved_by_notepad(tmp_path):
    (tmp_path / "r.toml").write_bytes(b'\xef\xbb\xbf  base = "vq-plain" \r\n\r\n')
    assert read_recipe(tmp_path / "r.toml") == read_recipe("vq-plain")


@pytest.mark.parametrize(("rate", "fft"), [(8000, 256), (11025, 512), (12000, 512), (16000, 512)])
def test_each_rate_tells_voices_apart(demo, recipe_file, rate, fft):
    hop = rate // 100
    recipe = recipe_file('base = "vq-plain"', rate=rate, frame=3 * hop, hop=hop, fft=fft, cepstra=13, codebook_size=64)
    summary = vox54.evaluate(demo / "enroll", demo / "test", recipe=recipe).summary
    assert (summary.top1_identification, summary.no_speech_clips, summary.false_accept_rate) == (1, 0, 0)


def test_a_background_of_ones_own(shared, read, tmp_path, recipe_file, cli):
    (speech := tmp_path / "speech").mkdir()
    recipe = recipe_file('background = "mine.npz"', rate=8000, frame=240, hop=80, fft=256, codebook_size=32)
    command = "background", speech, "--recipe", recipe, "--noises", shared / "speech/noise/wind.ogg", "-o"
    for count, status in ((5, 3), (45, 0)):
        for speaker in sorted((shared / "speech/background").glob("libri*"))[len(list(speech.iterdir())) : count]:
            (speech / speaker.name).symlink_to(speaker)
        assert cli(*command, "mine.npz")[0] == status

    assert vox54.evaluate(read / "enroll", read / "test-15s", recipe=recipe).summary.equal_error_rate < 0.1
    cli(*command, "again.npz")
    with np.load("mine.npz") as first, np.load("again.npz") as second:
        np.testing.assert_array_equal(first["codebook"], second["codebook"])
        np.testing.assert_array_equal(first["whitening"], second["whitening"])


def test_a_file_as_windows_editors_save_it(tmp_path):
    text = 'base = "gmm"\nwindow = "hann"\nbackground = \'own\\gmm.npz\'\n'
    (tmp_path / "plain.toml").write_text(text.replace("\\", "/"))
    untidy = text.replace(" = ", " \t=\N{NO-BREAK SPACE}").replace("\n", "  \r\n ")
    (tmp_path / "saved.toml").write_bytes(untidy.encode("utf-8-sig"))
    plain, saved = (read_recipe(tmp_path / f"{name}.toml") for name in ("plain", "saved"))
    assert (saved, saved.background) == (plain, tmp_path / "own/gmm.npz")

    (tmp_path / "saved.toml").write_bytes(text.encode("utf-16"))
    with pytest.raises(vox54.Vox54Error, match="is not UTF-8 text; save it again"):
        read_recipe(tmp_path / "saved.toml")


def test_a_recipe_has_the_settings_of_its_own_matcher_only():
    sizes = {"codebook_size", "mixtures", "states", "hidden", "iterations"}
    assert {name: sizes & set(read_recipe(name).settings()) for name in ("vq", "gmm", "mfcc-chmm", "neural")} == {
        "vq": {"codebook_size"},
        "gmm": {"mixtures"},
        "mfcc-chmm": {"mixtures", "states", "iterations"},
        "neural": set(),
    }


@pytest.mark.parametrize("recipe", BUILT_IN)
def test_a_file_may_list_the_settings_of_other_matchers_too(recipe_file, recipe):
    usual = {"codebook_size": 128, "mixtures": 128, "states": 8, "hidden": [128, 64], "iterations": 25}
    idle = {key: value for key, value in usual.items() if key not in read_recipe(recipe).settings()}
    assert System.named(recipe_file(f'base = "{recipe}"', **idle)).fingerprint == System.named(recipe).fingerprint


def test_a_file_may_change_the_matcher_of_a_base_that_has_other_settings(recipe_file):
    recipe = System.named(recipe_file('base = "sdc-gamma"\nmatcher = "vq-plain"', states=3)).recipe
    assert (recipe.streams, "mixtures" in recipe.settings()) == (("sdc", "lpc"), False)
