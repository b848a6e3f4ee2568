"""The float versions of the matchers against scipy, scikit-learn, hmmlearn and librosa, on real speech."""

import librosa
import numpy as np
import pytest
import scipy
from hmmlearn.hmm import GMMHMM
from sklearn.mixture import GaussianMixture
from sklearn.neural_network import MLPClassifier

import vox54
from vox54.core.layers import Layer
from vox54.matchers import dtw
from vox54.systems.system import System
from vox54.training import mixtures
from vox54.training.densities import LEAST_STD, Gaussian, GeneralizedGamma
from vox54.training.hmm import by_row, viterbi
from vox54.training.mixtures import BITS_Q10, Mixture, softmax
from vox54.training.mlp import activations, gradients


@pytest.fixture
def voice(readers):
    """A recipe's matcher, one reader's enrolment, and a test clip of theirs."""

    def hear(recipe, phrase=False):
        system = System.named(recipe, phrase)
        enroll, test = (vox54.load(readers / part / "b", to_rate=system.rate) for part in ("enroll", "test"))
        return system.matcher, system.front_end.segments(enroll), system.front_end.vectors(test[: 5 * system.rate])

    return hear


def scikit_learns(mixture, **options):
    means, variances = Gaussian().means_and_variances(mixture.moments)
    model = GaussianMixture(len(means), covariance_type="diag", reg_covar=0, **options)
    model.set_params(weights_init=mixture.weights, means_init=means, precisions_init=1 / variances)
    model.weights_, model.means_, model.precisions_cholesky_ = mixture.weights, means, variances**-0.5
    return model


def test_the_gmm_score_is_a_log_likelihood_ratio(voice):
    matcher, segments, vectors = voice("gmm")
    own = matcher.ubm.moved(matcher.compensated_offsets(matcher.ubm.map_adapted(np.concatenate(segments), 10)))
    nats = scikit_learns(own).score(vectors * 1.0) - scikit_learns(matcher.ubm).score(vectors * 1.0)
    assert matcher.ideal_score(matcher.train(segments).ideal, vectors) == pytest.approx(nats / np.log(2))
    assert nats > 0


@pytest.mark.filterwarnings("ignore:Best performing initialization did not converge")
def test_a_pass_of_em_is_scikit_learns(voice, monkeypatch):
    monkeypatch.setattr(mixtures, "SMOOTHING", 0)
    vectors = np.concatenate(voice("gmm")[1])
    before, after = (Mixture.fit(Gaussian(), vectors, 4, passes) for passes in (2, 3))
    expected = scikit_learns(before, max_iter=1).fit(vectors * 1.0)
    np.testing.assert_allclose(after.weights, expected.weights_)
    np.testing.assert_allclose(Gaussian().means_and_variances(after.moments), [expected.means_, expected.covariances_])


def test_the_gamma_densities_are_scipys(voice):
    matcher, _, vectors = voice("sdc-gamma")
    family, mixture = matcher.family, matcher.ubm
    vectors = vectors[(vectors > family.a + family.span / 64).all(1)][::10]
    k, b = family.shapes_and_scales(mixture.moments)
    expected = scipy.stats.gengamma.logpdf(vectors[:, None], k, family.c_q12 / 2**12, family.a, b).sum(2)
    np.testing.assert_allclose(mixture.logs(family.statistics(vectors)), expected + np.log(mixture.weights), rtol=1e-9)


def test_a_gamma_fit_is_scipys_most_likely(voice):
    vectors = np.concatenate(voice("sdc-gamma")[1])[:, :3]
    fitted = Mixture.fit(GeneralizedGamma.around(vectors), vectors, 1, 2)
    family, (k, b) = fitted.family, fitted.family.shapes_and_scales(fitted.moments)
    for j, values in enumerate(vectors.T * 1.0):
        c, a = family.c_q12[j] / 2**12, float(family.a[j])
        expected = scipy.stats.gengamma.fit(values, 2, fc=c, floc=a, scale=500)
        assert (k[0, j], b[0, j]) == pytest.approx((expected[0], expected[3]), rel=0.02)


def test_em_raises_the_likelihood_of_a_gamma_mixture(voice):
    vectors = np.concatenate(voice("sdc-gamma")[1])
    fits = (Mixture.fit(GeneralizedGamma.around(vectors), vectors, 8, passes) for passes in (0, 1, 4, 12))
    likelihoods = [softmax(fit.logs(fit.family.statistics(vectors)))[1].mean() for fit in fits]
    assert np.diff(likelihoods).min() > 0


@pytest.mark.parametrize("family", [lambda _: Gaussian(), GeneralizedGamma.around], ids=["gaussian", "gamma"])
def test_a_mixture_of_identical_vectors_does_not_collapse(family):
    vectors = np.tile(np.array([[2047, -2047, 0, 5]], np.int16), (50, 1))
    mixture = Mixture.fit(family(vectors), vectors, 8)
    layer = mixture.rounded()
    assert np.isfinite(layer(mixture.family.statistics(vectors))).all()
    assert softmax(mixture.logs(mixture.family.statistics(vectors)))[1].max() < 0
    if isinstance(mixture.family, Gaussian):
        assert (mixture.family.stds(mixture.moments) == LEAST_STD).all()


def hmmlearns(hmm, **options):
    means, variances = (
        part.reshape(hmm.states, -1, part.shape[1]) for part in Gaussian().means_and_variances(hmm.mixture.moments)
    )
    model = GMMHMM(hmm.states, means.shape[1], covariance_type="diag", init_params="", **options)
    model.startprob_, model.transmat_, model.means_, model.covars_ = hmm.entries, hmm.transitions, means, variances
    model.weights_ = hmm.by_state.weights.reshape(hmm.states, -1)
    return model


@pytest.mark.parametrize("phrase", [False, True], ids=["ergodic", "left-to-right"])
def test_baum_welch_and_viterbi_are_hmmlearns(voice, phrase):
    matcher, segments, vectors = voice("mfcc-chmm", phrase)
    segments = [segment[:150] for segment in segments[:4]]
    hmm = matcher.baum_welch(segments)
    assert np.array_equal(hmm.transitions > 0, np.eye(8) + np.eye(8, k=1) if phrase else np.ones((8, 8)))
    hmm.exits[:] = 1  # hmmlearn lets a path end anywhere

    joined, lengths, model = np.concatenate(segments) * 1.0, [len(segment) for segment in segments], hmmlearns(hmm)
    counts = hmm.counts(Gaussian().statistics(joined), lengths)
    likelihood, occupancy = model.score_samples(joined, lengths)
    assert counts.log_likelihood == pytest.approx(likelihood)
    np.testing.assert_allclose(counts.posteriors.reshape(len(joined), 8, -1).sum(2), occupancy, atol=1e-9)
    stepped = hmmlearns(hmm, n_iter=1, params="tw").fit(joined, lengths)
    np.testing.assert_allclose(by_row(counts.transitions), stepped.transmat_, atol=1e-9)
    np.testing.assert_allclose(by_row(counts.posteriors.sum(0).reshape(8, -1)), stepped.weights_, atol=1e-9)

    emitted = softmax(hmm.by_state.logs(Gaussian().statistics(vectors)).reshape(len(vectors), 8, -1))[1]
    assert viterbi(emitted, *hmm.logs()) == pytest.approx(model.decode(vectors * 1.0)[0])


def test_the_warp_is_librosas(voice, monkeypatch):
    monkeypatch.setattr(dtw, "SLACK", 0)
    matcher, segments, vectors = voice("dtw")
    takes, vectors = np.split(np.concatenate(segments)[:160], [70]), vectors[:80]
    steps = {"step_sizes_sigma": np.array([[1, 0], [1, 1], [1, 2]]), "metric": "sqeuclidean", "backtrack": False}
    best = min(librosa.sequence.dtw(vectors.T * 1.0, take.T * 1.0, **steps)[-1, -1] for take in takes)
    anyone = scipy.spatial.distance.cdist(vectors, matcher.background["codebook"], "sqeuclidean").min(1).sum()
    assert matcher.ideal_score(matcher.train(takes).ideal, vectors) == pytest.approx(anyone / best)


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_the_network_and_its_gradients_are_scikit_learns(voice):
    matcher, segments, vectors = voice("hybrid-nn")
    inputs, classes = vectors / 256, np.arange(len(vectors)) % 3
    plain = {"solver": "sgd", "momentum": 0, "alpha": 0, "learning_rate_init": 1, "batch_size": len(vectors)}
    model = MLPClassifier((128, 64), max_iter=1, random_state=54, **plain).fit(inputs, classes)
    layers = [Layer(w.T.copy(), b.copy()) for w, b in zip(model.coefs_, model.intercepts_, strict=True)]
    np.testing.assert_allclose(softmax(activations(layers, inputs)[-1])[0], model.predict_proba(inputs))

    model.partial_fit(inputs, classes)
    moved = [
        part
        for layer, w, b in zip(layers, model.coefs_, model.intercepts_, strict=True)
        for part in (layer.weights - w.T, layer.biases - b)
    ]
    for got, expected in zip(gradients(layers, inputs, classes), moved, strict=True):
        np.testing.assert_allclose(got, expected, atol=1e-12)

    trained = matcher.train_jointly([segments[:6], segments[6:]])[1].ideal
    scales = {"first": 1, "second": 1, "last": 1 / BITS_Q10}
    model.coefs_ = [trained[f"{name}_weights"].T * scale for name, scale in scales.items()]
    model.intercepts_ = [trained[f"{name}_biases"] * scale for name, scale in scales.items()]
    assert matcher.ideal_score(trained, vectors) == pytest.approx(
        16 * model.predict_proba(vectors * 1.0)[:, 1].mean(), 1e-4
    )
