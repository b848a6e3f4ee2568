"""Random faults of a microphone, its electronics and its surroundings, for the sites on which margins are fitted."""

from collections.abc import Callable

import numpy as np
from scipy import signal

from vox54.base.arrays import Array

# A narrow band is the commonest fault, so it comes more often.
KINDS = (
    *("band", "clipping", "saturation", "buzz", "gain control", "gate", "band", "reflection", "resonance"),
    *("clicks", "crackle", "bursts", "band", "interference", "flutter", "dropouts", "companding", "asymmetry"),
    *("aliasing", "band"),
)
RARE = "clicks", "crackle", "bursts", "interference", "flutter", "dropouts", "companding", "asymmetry", "aliasing"


def random_fault(kind: str, rate: int, rng: np.random.Generator) -> Callable[[Array], Array]:
    """One of KINDS, with a strength and settings of its own, for speech with an RMS of 1 at `rate` Hz."""
    strength, mains, delay = rng.random(), rng.choice([50, 60]), rng.integers(4, 60)
    hertz, pulses = np.exp(rng.uniform(np.log([4, 100]), np.log([50, 300])))
    mirror = rng.choice([6000, 8000])  # the rate from which a poor resampler starts
    band = signal.butter(4, (rng.uniform(100, 650), rng.uniform(2200, 4000)), "band", fs=rate, output="sos")
    resonator = signal.iirpeak(rng.uniform(400, 3500), rng.uniform(3, 12), rate)

    def envelope(x: Array, seconds: float) -> Array:
        share = 1 / (seconds * rate)
        return np.sqrt(signal.lfilter([share], [1, share - 1], x * x) + 1e-4)

    def phase(x: Array, hertz: float) -> Array:
        """From 0 to 1 at each sample of `x`, with a random start."""
        return (np.arange(len(x)) / rate * hertz + rng.random()) % 1

    def companded(x: Array) -> Array:
        levels = 8 + 40 * strength
        return np.sign(x) * (
            256 ** (np.round(np.emath.logn(256, 1 + 255 * abs(x) / abs(x).max()) * levels) / levels) - 1
        )

    faults: dict[str, Callable[[Array], Array]] = {
        "band": lambda x: signal.sosfilt(band, x),
        "clipping": lambda x: np.clip(x / np.abs(x).max() * 10 ** ((6 + 14 * strength) / 20), -1, 1),
        "saturation": lambda x: np.tanh(x * (0.4 + strength)),
        "buzz": lambda x: x + (0.1 + 0.3 * strength) * np.sign(phase(x, mains) - 0.5),
        "gain control": lambda x: x / envelope(x, 0.05) ** (0.3 + 0.5 * strength),
        "gate": lambda x: x * np.minimum(envelope(x, 0.01) / 0.3, 1) ** (1 + 2 * strength),
        "reflection": lambda x: x + (0.3 + 0.5 * strength) * np.roll(x, delay),
        "resonance": lambda x: x + (2 + 6 * strength) * signal.lfilter(*resonator, x),
        "clicks": lambda x: x + (1 + 4 * strength) * (phase(x, hertz) < 2 * hertz / rate),
        "crackle": lambda x: x + (2 + 6 * strength) * rng.normal(size=len(x)) * (rng.random(len(x)) < 3 * hertz / rate),
        "bursts": lambda x: x + (0.2 + 0.5 * strength) * rng.normal(size=len(x)) * (phase(x, hertz / 4) < 0.25),
        "interference": lambda x: x + (0.3 + strength) * (phase(x, pulses) < 1 / 8) * (phase(x, hertz / 2) < 0.7),
        "flutter": lambda x: x * (1 + (0.3 + 0.6 * strength) * np.sin(2 * np.pi * phase(x, hertz))),
        "dropouts": lambda x: x * np.repeat(rng.random(len(x) // 100 + 1) > 0.03 + 0.15 * strength, 100)[: len(x)],
        "companding": companded,
        "aliasing": lambda x: x * (1 + 0.03 * 10**strength * np.cos(2 * np.pi * phase(x, mirror))),
        "asymmetry": lambda x: x + (0.2 + 0.6 * strength) * np.abs(x),
    }
    return faults[kind]
