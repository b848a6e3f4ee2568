import csv
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
import soundfile
from scipy.stats import norm

import vox54
from vox54.evaluation import metrics

HOSTILE = '=1+"<script>,&'


@pytest.fixture(scope="module")
def trials(demo, tmp_path_factory):
    folder = shutil.copytree(demo, tmp_path_factory.mktemp("trials") / "demo")
    for part in ("enroll", "test"):
        (folder / part / "john").rename(folder / part / HOSTILE)
    soundfile.write(folder / "test/ljspeech/silent.wav", np.zeros(50000), 16000)
    return folder, vox54.evaluate(folder / "enroll", folder / "test")


def test_the_scores_file_holds_what_verify_gives(trials, tmp_path):
    (folder, evaluation), store = trials, vox54.Store(tmp_path / "voices.db")
    for speaker in sorted((folder / "enroll").iterdir()):
        store.enroll(speaker.name, speaker)
    assert [entry.threshold for entry in store.speakers()] == evaluation.thresholds.tolist()

    evaluation.write_scores(tmp_path / "scores.csv")
    header, *rows = csv.reader((tmp_path / "scores.csv").read_text().splitlines())
    assert (header, len(rows)) == (["speaker", "clip", "score", "verdict", "trial"], 14)
    assert {row[0] for row in rows} == {f"'{HOSTILE}", "ljspeech"}
    for speaker, clip, score, verdict, trial in rows:
        assert trial == ("genuine" if f"/{speaker.removeprefix(chr(39))}/" in clip else "impostor")
        result = store.verify(speaker.removeprefix("'"), clip)
        assert (float(score) if score else None, verdict) == (result.score, result.verdict)


def test_no_speech_counts_as_a_rejection_in_every_rate(trials):
    summary = trials[1].summary
    assert (summary.speakers, summary.strangers, summary.genuine_trials, summary.no_speech_clips) == (2, 1, 5, 1)
    rates = summary.equal_error_rate, summary.miss_rate, summary.min_detection_cost, 1 - summary.top1_identification
    assert rates == pytest.approx([0.2] * 4)
    assert summary.false_accept_rate == 0


def test_the_report_stands_alone_and_names_stay_text(trials, tmp_path):
    tags, links, texts, parser = [], [], [], HTMLParser()
    parser.handle_data = texts.append
    parser.handle_starttag = lambda tag, attributes: (
        tags.append(tag),
        links.extend(value for name, value in attributes if name.endswith(("href", "src"))),
    )
    trials[1].write_report(tmp_path / "report.html")
    parser.feed((tmp_path / "report.html").read_text())
    assert (tags.count("svg"), tags.count("script"), texts.count(HOSTILE)) == (2, 0, 2)
    assert all(link.startswith("#") for link in links)


def test_a_report_of_nothing_but_silence(demo, tmp_path):
    (tmp_path / "john").mkdir()
    soundfile.write(tmp_path / "john/silent.wav", np.zeros(50000), 16000)
    evaluation = vox54.evaluate(demo / "enroll", tmp_path)
    evaluation.write_report(tmp_path / "report.html")
    assert (evaluation.summary.equal_error_rate, evaluation.summary.top1_identification) == (1, 0)


def test_rates_match_theory_for_normal_scores():
    claimed, actual = np.arange(100), np.arange(100).repeat(30)
    genuine = claimed[:, None] == actual
    scores = np.random.default_rng(54).standard_normal(genuine.shape).round(3) + 3 * genuine
    curve, cuts = metrics.curve(scores, genuine), np.linspace(0, 6, 999)
    assert curve.equal_error() == pytest.approx(norm.sf(1.5), abs=0.005)
    assert curve.min_cost() == pytest.approx(np.min(norm.cdf(cuts - 3) + 99 * norm.sf(cuts)), abs=0.03)
    low, high = metrics.interval(curve.equal_error(), metrics.resampled_equal_errors(scores, actual), genuine.sum())
    assert 0.05 < low < norm.sf(1.5) < high < 0.085


def test_a_few_faultless_trials_do_not_claim_certainty():
    assert metrics.interval(0, metrics.resampled_equal_errors(np.eye(3), np.arange(3)), 3) == pytest.approx(
        (0, 0.56), abs=0.01
    )
