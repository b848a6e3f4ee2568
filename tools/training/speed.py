"""Trains the perceptron that tells speech at a wrong speed, on the shared background speech.

Run it again after the network of `neural` or its front end has changed.
"""

from collections.abc import Sequence

import numpy as np
import soxr
from scipy.signal import butter, sosfilt

from tools.sets import SPEECH, augmentation_files, require_speech
from vox54.audio import finding, recordings
from vox54.audio.augmentation import Augmentation
from vox54.base.arrays import WORD_MAX, Array, Words, pack, to_words
from vox54.base.parallel import each
from vox54.training.mlp import train_network
from vox54.verification.embeddings import neural_system
from vox54.verification.speed import LAYERS, LEAST_FRAMES, SPEEDS, WEIGHTS, speed_features, speed_posteriors

RATE = 16000
SECONDS = 12  # of each copy
COPIES = 40  # of each speaker
ASIDE_EVERY = 6  # speakers
HIDDEN, STEPS, BATCH = 64, 6000, 256
INPUT_NOISE = 0.3  # keeps it from learning the speakers by heart

# For each of SPEEDS: its share of the copies, and the range that it stands for.
SHARES = 0.05, 0.09, 0.13, 0.46, 0.13, 0.09, 0.05
RANGES = (1 / 6, 1 / 2.7), (1 / 2.4, 1 / 1.8), (1 / 1.6, 1 / 1.36), (0.93, 1.07), (1.36, 1.6), (1.8, 2.4), (2.7, 6)
VOICE_SCALES = 0.84, 1.24  # of pitch and formants, for voices lower and higher than those of the corpus


def _through_channel(samples: Words, augmentation: Augmentation, rng: np.random.Generator) -> Array:
    """Some channels are broken, so that it does not take those for a wrong speed."""
    heard: Array = (augmentation.apply(samples, rng) if rng.random() < 0.6 else samples).astype(np.float32)
    if rng.random() < 0.2:
        heard = sosfilt(butter(rng.integers(2, 7), rng.uniform(700, 3500), "low", fs=RATE, output="sos"), heard)
    if rng.random() < 0.2:
        heard = sosfilt(butter(rng.integers(2, 7), rng.uniform(200, 1200), "high", fs=RATE, output="sos"), heard)
    heard /= np.abs(heard).max() + 1e-9
    if rng.random() < 0.15:
        heard = np.clip(heard * 10 ** rng.uniform(0.3, 1.8), -1, 1)
    elif rng.random() < 0.08:
        steps = rng.uniform(6, 60)
        heard = np.round(heard * steps) / steps
    return heard * WORD_MAX * 10 ** rng.uniform(-1.3, -0.2)


def _played(samples: Array, speed: float, rng: np.random.Generator) -> Array:
    """A wrong layout repeats, pads or drops samples with no filter, so some copies do."""
    if 1 / 1.7 < speed < 1.7 or rng.random() < 0.6:
        return soxr.resample(samples, speed, 1)
    if speed > 1:
        return samples[:: round(speed)]
    return np.outer(samples, np.r_[1, np.full(round(1 / speed) - 1, rng.integers(2))]).ravel()


def _examples(augmentation: Augmentation, speech: Words, seed: int) -> list[tuple[Array, int]]:
    """The features and class of long, short and very short excerpts of each copy of one speaker."""
    rng, examples = np.random.default_rng(seed), []
    for kind in rng.choice(len(SPEEDS), COPIES, p=SHARES):
        speed = np.exp(rng.uniform(*np.log(RANGES[kind])))
        scale = rng.uniform(*VOICE_SCALES) if SPEEDS[kind] == 1 and rng.random() < 0.25 else None
        count = round(SECONDS * RATE * min(speed, 1))
        start = rng.integers(max(len(speech) - count, 1))
        heard = _played(_through_channel(speech[start : start + count], augmentation, rng), scale or speed, rng)
        vectors = neural_system().front_end.voiced_vectors(to_words(soxr.resample(heard, RATE, neural_system().rate)))
        if scale:  # back to the true tempo
            vectors = vectors[(np.arange(int(len(vectors) * scale)) / scale).astype(int)]
        for frames in np.r_[len(vectors), rng.integers(100, 400), rng.integers(LEAST_FRAMES, 100, 2)]:
            if LEAST_FRAMES <= frames <= len(vectors):
                excerpt = vectors[rng.integers(len(vectors) - frames + 1) :][:frames]
                examples.append((speed_features(excerpt), int(kind)))
    return examples


def _stacked(speakers: Sequence[list[tuple[Array, int]]]) -> tuple[Array, Array]:
    features, classes = zip(*(example for examples in speakers for example in examples), strict=True)
    return np.array(features), np.array(classes)


def main() -> None:
    """Writes the weights, and prints how well they do on the speakers set aside."""
    require_speech()
    rng = np.random.default_rng(54)
    rooms, noises = ([recordings.read(path, RATE) for path in paths] for paths in augmentation_files())
    augmentation = Augmentation(RATE, rooms, noises)
    people = list(finding.speakers_in(SPEECH / "background").values())
    speakers = each(
        lambda n: _examples(augmentation, recordings.load(people[n], to_rate=RATE), n),
        range(len(people)),
        "Playing at other speeds",
    )
    features, classes = _stacked([examples for n, examples in enumerate(speakers) if n % ASIDE_EVERY])

    def draw() -> tuple[Array, Array]:
        batch = rng.integers(len(classes), size=BATCH)
        noise = rng.standard_normal((BATCH, features.shape[1]), np.float32)
        return features[batch] + INPUT_NOISE * noise, classes[batch]

    layers = train_network([features.shape[1], HIDDEN, len(SPEEDS)], draw, STEPS, rng)
    named = zip(LAYERS, layers, strict=True)
    WEIGHTS.write_bytes(pack({key: array for name, layer in named for key, array in layer.arrays(name).items()}))

    features, classes = _stacked(speakers[::ASIDE_EVERY])
    right = np.mean(speed_posteriors(features).argmax(1) == classes)
    print(f"It names the speed of {right:.0%} of the excerpts set aside, half of which last under a second.")


if __name__ == "__main__":
    main()
