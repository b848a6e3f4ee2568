import csv
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import vox54
from vox54.audio import recordings
from vox54.evaluation.studies.runner import with_noise
from vox54.frontend.front_end import FrontEnd
from vox54.thresholds.probes import Probes


@pytest.fixture
def folders(demo):
    return demo / "enroll", demo / "test"


def test_each_row_is_what_evaluate_gives(readers, recipe_file):
    enroll, test = readers / "word/enroll", readers / "word/test"
    found = vox54.study(enroll, test, recipes="vq-plain", vary={"frame/hop": [(330, 110), (256, 128)]}, phrase=True)
    alone = vox54.evaluate(enroll, test, recipe=recipe_file('base = "vq-plain"', frame=256, hop=128), phrase=True)
    first, second = found.rows
    np.testing.assert_array_equal(found.evaluations[1].scores, alone.scores)
    assert second.variant == {"recipe": "vq-plain", "frame/hop": "256/128"}
    assert (second.equal_error_interval, second.miss_rate) == (
        alone.summary.equal_error_interval,
        alone.summary.miss_rate,
    )
    assert (first.change, second.change) == (None, second.equal_error_rate - first.equal_error_rate)
    assert second.change_interval[0] < second.change < second.change_interval[1]


def test_a_change_is_resampled_in_pairs(readers, recipe_file):
    recipes = "vq-plain", recipe_file('base = "vq-plain"')
    _, same = vox54.study(readers / "word/enroll", readers / "word/test", recipes=recipes, phrase=True).rows
    assert np.ptp(same.change_interval) == 0 < np.ptp(same.equal_error_interval)


def test_each_front_end_is_computed_once(folders, monkeypatch):
    """The probes are left out, since each enrolment makes its own."""
    monkeypatch.setattr("vox54.verification.enrolment.probes_of", lambda *_: Probes.of({}, 0))
    calls, rows, read = Counter(), FrontEnd.vectors, recordings.read
    monkeypatch.setattr(FrontEnd, "vectors", lambda *arguments: calls.update(["rows"]) or rows(*arguments))
    monkeypatch.setattr(recordings, "read", lambda *arguments: calls.update(["read"]) or read(*arguments))
    vox54.study(*folders, recipes="vq-plain")
    once = calls.copy()
    calls.clear()
    vox54.study(*folders, recipes="vq-plain", vary={"codebook_size": [16, 32, 64], "window": ["hann", "hamming"]})
    assert calls == {"rows": 2 * once["rows"], "read": once["read"]}


def test_conditions_make_the_trials_harder(shared, read):
    folders, noise = (read / "enroll", read / "test-15s"), shared / "speech/noise/street.ogg"
    vary = {"enroll_seconds/test_seconds/snr_db": [(60, 15, 60), (15, 15, 60), (60, 3, 60), (60, 15, 5)]}
    found = vox54.study(*folders, vary=vary, noise=noise)
    assert min(row.change for row in found.rows[1:]) > 0
    few = vox54.study(*folders, vary={"speakers": [10, 5]})
    assert (few.evaluations[1].summary.speakers, few.evaluations[1].summary.strangers, few.rows[1].change) == (
        5,
        39,
        None,
    )


def test_noise_is_added_at_the_ratio_asked(demo):
    speech, noise = (
        vox54.load(demo / "test/john/1.ogg") // 4,
        np.random.default_rng(54).integers(-99, 99, 999, np.int16),
    )
    assert 20 * np.log10(speech.std() / (with_noise(speech, noise, 15) - speech).std()) == pytest.approx(15, abs=0.01)
    assert np.sum(np.abs(with_noise(speech * 4, noise, -20)) == 32767) < 9


def test_missing_backgrounds_are_trained(shared, folders, tmp_path):
    for speaker in sorted((shared / "speech/background").glob("libri*"))[:24]:
        (tmp_path / speaker.name).symlink_to(speaker)
    recipes = ["lpc-vq", "gmm", "sdc-gamma", "lpc-chmm", "hybrid-nn", "vq-plain"]
    vary = {"codebook_size/mixtures/hidden/pca": [(16, 4, [16, 8], 15)]}
    found = vox54.study(*folders, recipes=recipes, vary=vary, background=tmp_path)
    assert [row.variant["recipe"] for row in found.rows] == recipes
    assert np.mean([row.top1_identification for row in found.rows]) > 0.8


def test_the_command_writes_a_table_and_plots(cli, folders, tmp_path):
    name = "=$\\frac<b>&.toml"
    Path(name).write_text('base = "vq-plain"')
    options = (
        "--recipe",
        name,
        "--recipe",
        "vq-plain",
        "--vary",
        "streams=mfcc, mfcc+lpc",
        "--vary",
        "deltas=true,false",
    )
    status, output, _ = cli("study", "--enroll", folders[0], "--test", folders[1], *options, "-o", "a/b", "--json")
    assert (status, json.loads(output)[3]["variant"]) == (0, {"recipe": name, "streams": "mfcc+lpc", "deltas": "false"})
    rows = list(csv.DictReader((tmp_path / "a/b/study.csv").read_text().splitlines()))
    assert (len(rows), rows[0]["recipe"], rows[0]["change_low"], rows[1]["top1_high"]) == (8, f"'{name}", "", "1.0")
    page = (tmp_path / "a/b/study.html").read_text()
    assert (page.count("<svg"), "<b>" in page, page.count("=$\\frac&lt;b&gt;&amp;.toml")) == (3, False, 10)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--vary test_second=3", "unknown key 'test_second'; did you mean 'test_seconds'"),
        ("--vary cepstra", "is not like cepstra=12,18"),
        ("--vary frame/hop=256", "is not like"),
        ("--vary hop=80 --vary frame/hop=240/80", "varied twice"),
        ("--vary cepstra=12", "made for cepstra = 18, not 12; give --background SPEECH"),
        ("--vary mixtures=8,16", "no recipe in this study has the setting mixtures"),
        ("--vary deltas=yes", "deltas must be true or false"),
        ("--vary snr_db=5", "noise and snr_db go together"),
        ("--vary speakers=0", "speakers must be a whole number"),
        ("--vary enroll_seconds=30,2", "with recipe vq, enroll_seconds 2: found"),
        (" ".join(f"--vary {key}=1,2,3,4,5,6" for key in ("states", "mixtures", "pca", "iterations")), "not 1296"),
    ],
)
def test_a_bad_study_gets_one_line(cli, folders, options, message):
    status, output, error = cli("study", "--enroll", folders[0], "--test", folders[1], *options.split())
    assert (status > 1, output, error.count("\n")) == (True, "", 1)
    assert message in error
