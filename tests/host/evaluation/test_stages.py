import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import vox54
from tests.support.compiling import CC, output_of
from tools.sets import ROOT
from vox54.core import native
from vox54.frontend.front_end import FrontEnd
from vox54.recipes.recipe import vad_recipe
from vox54.reference import ideal


@pytest.fixture(scope="module")
def samples(demo):
    return np.pad(vox54.load(demo / "test/john/1.ogg"), (11025, 0))


@pytest.mark.parametrize(
    "settings",
    [{}, {"frame": 256, "hop": 128, "fft": 256, "bands": 10, "cepstra": 6}, {"masking": True, "dc_removal": True}],
)
def test_the_last_stage_is_mfcc(samples, settings):
    np.testing.assert_array_equal(
        vox54.stages(samples / 32768, **settings).cepstra, vox54.mfcc(samples, **settings), strict=True
    )


def test_the_words_are_those_of_the_c(samples):
    found = vox54.stages(samples)
    tapped = native.Session(FrontEnd(vad_recipe(found.analysis), {}).bare).listen(
        samples, ["windowed", "power", "voiced"]
    )
    np.testing.assert_array_equal(found.frames, tapped["windowed"])
    assert (found.spectrum == tapped["power"]).all(1).mean() > 0.9  # a recipe also cuts out tones
    assert (found.voiced.sum(), found.voiced[:95].any()) == (tapped["voiced"].sum(), False)


def test_each_scale_leads_to_the_float_reference(samples):
    found = vox54.stages(samples := samples[11025:])
    power = ideal.fft(found.analysis, frames := ideal.window(found.analysis, samples))
    logs, loud = ideal.mel(found.analysis, power), power.sum(1) > 1e4
    assert np.abs(found.real("emphasised") - (samples - 0.95 * np.r_[0, samples[:-1]])).max() < 2
    for stage, true in {
        "frames": frames,
        "spectrum": power,
        "mel": logs[:, :-1],
        "cepstra": ideal.cepstrum(found.analysis, logs),
    }.items():
        assert np.linalg.norm((found.real(stage) - true)[loud]) < 0.003 * np.linalg.norm(true[loud]), stage


def test_the_report_draws_every_stage_with_its_error(cli, demo):
    Path("<b>.ogg").write_bytes((demo / "test/john/1.ogg").read_bytes())
    found = json.loads(cli("check", "<b>.ogg", "--report", "stages.html", "--json")[1])
    page = Path("stages.html").read_text()
    snrs = dict(re.findall(r"<h2>(\w+): SNR ([\d.]+) dB", page))
    assert (page.count("<svg"), "<b>" in page, len(snrs), float(snrs["cepstra"])) == (6, False, 5, found["snr_db"])


@pytest.mark.parametrize("iterations", [None, 10])
def test_lbg_gives_its_cells_and_its_distortion_at_each_split(samples, iterations):
    cepstra = vox54.mfcc(samples, cepstra=13)
    codebook, cells, distortions = vox54.lbg(cepstra, 10, iterations=iterations, details=True)
    np.testing.assert_array_equal(codebook, vox54.lbg(cepstra, 10, iterations=iterations))
    np.testing.assert_array_equal(cells, np.square(cepstra[:, None] - codebook.astype(float)).sum(2).argmin(1))
    assert list(distortions) == [1, 2, 3, 5, 8, 10]
    assert sorted(distortions.values(), reverse=True) == list(distortions.values())
    assert distortions[10] == pytest.approx(vox54.distortion(cepstra, codebook))


@pytest.mark.parametrize(
    ("shape", "reach", "searchable"), [((1, 1), 9, True), ((7, 13), 2000, True), ((8, 18), 32768, False)]
)
def test_any_codebook_makes_a_header(tmp_path, shape, reach, searchable):
    codebook = np.random.default_rng(54).integers(-reach, reach, shape, np.int16)
    vox54.write_codebook(tmp_path / "book.h", codebook, q=-3, name="mine")
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "book.h"\nint main(void) { int n, k; printf("%d", 1 -MINE_Q);'
        " for (n = 0; n < MINE_SIZE; n++) for (k = 0; k < MINE_DIMENSIONS; k++)"
        ' printf(" %d", mine_words[n * MINE_PITCH + k]); return 0; }\n'
    )
    output_of(CC, "-std=c89", "-pedantic-errors", tmp_path / "main.c", "-o", tmp_path / "main")
    assert list(map(int, output_of(tmp_path / "main").split())) == [4, *codebook.ravel()]
    (tmp_path / "search.c").write_text(
        '#include "vox54.h"\n#include "book.h"\nconst vox54_codebook *b = &mine_search;\n'
    )
    folders = (f"-I{ROOT / name}" for name in ("dsp/include", "dsp", "fixedpoint"))
    assert (
        subprocess.run([CC, *folders, "-fsyntax-only", tmp_path / "search.c"], capture_output=True).returncode == 0
    ) == searchable


def test_a_name_that_is_no_identifier_is_refused(tmp_path):
    with pytest.raises(vox54.Vox54Error, match="C identifier"):
        vox54.write_codebook(tmp_path / "book.h", np.ones((4, 2), np.int16), q=9, name="x; int y")
