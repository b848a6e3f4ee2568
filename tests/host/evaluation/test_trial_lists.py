import csv
import json
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy.stats import norm
from sklearn.isotonic import IsotonicRegression

import vox54
from vox54.audio import recordings
from vox54.evaluation import metrics


@pytest.fixture(scope="module")
def pairs(read):
    clips = [clip for person in sorted(read.glob("test-5s/*"))[:8] for clip in sorted(person.iterdir())[::4]]
    return [
        (*(str(clip.relative_to(read)) for clip in pair), pair[0].parent == pair[1].parent)
        for pair in combinations(clips, 2)
    ]


def voxceleb(path, pairs):
    path.write_text("".join(f"{same:d} {one} {other}\n" for one, other, same in pairs))
    return path


@pytest.mark.parametrize(("recipe", "most"), [("vq", 0.2), ("neural", 0.1), ("vq-plain", 0.4)])
def test_clips_too_short_to_enrol_are_scored_and_each_is_read_once(read, pairs, tmp_path, monkeypatch, recipe, most):
    reads, original = Counter(), recordings.read
    monkeypatch.setattr(recordings, "read", lambda clip, *more: reads.update([clip]) or original(clip, *more))
    summary = vox54.evaluate_trials(voxceleb(tmp_path / "list", pairs), read, recipe=recipe).summary
    assert (summary.files, summary.genuine_trials, summary.impostor_trials, set(reads.values())) == (24, 24, 252, {1})
    assert summary.equal_error_rate < most
    assert 0 <= summary.min_cllr <= summary.cllr < 1


def test_kaldis_list_gives_the_same_scores(read, pairs, tmp_path):
    ids = {name: f"utt{n}" for n, name in enumerate(sorted({name for pair in pairs[:40] for name in pair[:2]}))}
    (tmp_path / "wav.scp").write_text("".join(f"{utterance} {read / name}\n" for name, utterance in ids.items()))
    lines = (f"{ids[one]}\t{ids[other]} {'target' if same else 'nontarget'}\r\n" for one, other, same in pairs[:40])
    (tmp_path / "trials").write_text("\ufeff" + "".join(lines))
    expected = vox54.evaluate_trials(voxceleb(tmp_path / "list", pairs[:40]), read).scores
    np.testing.assert_array_equal(vox54.evaluate_trials(tmp_path / "trials").scores, expected)


def test_a_kaldi_speaker_is_enrolled_on_all_their_utterances(store, demo, tmp_path):
    clips = [str(clip.relative_to(demo).with_suffix("")) for clip in sorted(demo.glob("enroll/john/*"))]
    (tmp_path / "spk2utt").write_text(f"john {' '.join(clips)}\n")
    (tmp_path / "trials").write_text("john test/john/1 target\njohn test/cori/1 nontarget\n")
    expected = [store.verify("john", demo / f"test/{name}/1.ogg").score for name in ("john", "cori")]
    assert vox54.evaluate_trials(tmp_path / "trials", demo).scores == pytest.approx(expected, abs=1)


def test_the_command_writes_scores_and_a_report(cli, demo):
    soundfile.write("=silent.wav", np.zeros(20000), 16000)
    john, other, cori = (demo / f"test/{name}.ogg" for name in ("john/1", "john/2", "cori/1"))
    voxceleb(Path("<list>"), [(john, other, True), (john, cori, False), ("=silent.wav", cori, False)])
    found = json.loads(cli("evaluate", "--trials", "<list>", "--scores", "s.csv", "--report", "r.html", "--json")[1])
    assert (found["equal_error_rate"], found["no_speech_trials"], found["data"]) == (0, 1, "trials <list>")
    header, *rows = csv.reader(Path("s.csv").read_text().splitlines())
    assert (header, [row[3] for row in rows]) == (["enroll", "test", "score", "trial"], ["genuine", *["impostor"] * 2])
    assert rows[2][::2] == ["'=silent.wav", ""]
    page = Path("r.html").read_text()
    assert (page.count("<svg"), "&lt;list&gt;" in page, f"vox54 {found['version']}" in page) == (2, True, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 a.wav\n", "line 1 of .* is like neither"),
        ("1 a.wav b.wav\n0 a.wav c.wav\n", "names 'a.wav', but there is no file .* --root"),
        ("1 a.wav b.wav\n", "lacks one kind"),
        ("piped b target\npiped c nontarget\n", "a command, which vox54 does not run"),
    ],
)
def test_a_bad_list_gets_one_line(tmp_path, text, message):
    (tmp_path / "wav.scp").write_text("piped sox a.sph -t wav - |\n")
    (tmp_path / "list").write_text(text)
    with pytest.raises(vox54.Vox54Error, match=message):
        vox54.evaluate_trials(tmp_path / "list")


def test_cllr_is_that_of_the_true_ratios_whatever_the_scale():
    """Two unit normal curves that lie 2 apart have a log-likelihood ratio of twice the score."""
    own, others = (norm.ppf((np.arange(count) + 0.5) / count) + mean for count, mean in ((2000, 1), (9000, -1)))
    true = (np.log2(1 + np.exp(-2 * own)).mean() + np.log2(1 + np.exp(2 * others)).mean()) / 2
    scores, genuine = np.r_[own, others], np.arange(11000) < 2000
    cllr, least = metrics.cllr(7 * scores + 30, genuine)
    weights = np.where(genuine, 1 / 4000, 1 / 18000)
    posteriors = IsotonicRegression().fit_transform(scores, genuine, sample_weight=weights)
    assert cllr == pytest.approx(true, abs=1e-3)
    assert least == pytest.approx(-weights @ np.log2(np.where(genuine, posteriors, 1 - posteriors)))


@pytest.mark.parametrize(
    ("scores", "cost"), [([5, 5, 5, 5], 1), ([-np.inf] * 4, 1), ([9, 8, 1, -np.inf], 0), ([1, 2, 8, 9], 1)]
)
def test_cllr_at_its_ends(scores, cost):
    assert metrics.cllr(np.array(scores, float), np.arange(4) < 2) == pytest.approx((cost, cost), abs=1e-3)


def test_embeddings_have_unit_length_and_tell_voices_apart(cli, demo):
    john, other, cori = (vox54.embed(demo / f"test/{name}.ogg") for name in ("john/1", "john/2", "cori/1"))
    assert (john.dtype, john.ndim, john @ john) == (np.float32, 1, pytest.approx(1))
    assert john @ other > john @ cori + 0.3
    assert cli("embed", demo / "test/john/1.ogg", "-o", "john.npy")[0] == 0
    np.testing.assert_array_equal(np.load("john.npy"), john)
    with pytest.raises(vox54.NotEnoughSpeechError):
        vox54.embed(np.zeros(30000), rate=8000)


def test_a_study_says_why_everything_is_missed_and_overlays_its_curves(cli, demo):
    status, output, _ = cli(
        "study", "--enroll", demo / "enroll", "--test", demo / "test", "--vary", "test_seconds=1,5", "-o", "out"
    )
    assert (status, "6 of 6" in output, "0 of 6" in output, "too little speech" in output) == (0, True, True, True)
    det = Path("out/study.html").read_text().split("Detection error trade-off")[1]
    assert (det.count("<svg"), "test_seconds 1" in det, "test_seconds 5" in det, f"test {demo}" in det) == (
        1,
        True,
        True,
        True,
    )
