"""Teaches the time-delay branch to give the teacher's embeddings, and to follow one of its layers frame by frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.training.neural.banks import Bank, Lessons
from tools.training.neural.speech import LEAST_VECTORS
from tools.training.neural.student import Student, centred
from vox54.base.arrays import Array
from vox54.base.parallel import progress
from vox54.core.network import Shape, Source

# The layers first run on different frames, which shares the work evenly among the chip's frames.
SHAPES = (
    Shape(48, span=64, stride=1, taps=5, period=2, first=2, source=Source.CENTRED_VECTORS, linear=True),
    Shape(160, span=1, stride=1, taps=1, period=2, first=2),
    Shape(48, span=1, stride=1, taps=1, period=2, first=2, linear=True),
    Shape(160, span=1, stride=1, taps=3, period=2, first=3),
    Shape(48, span=1, stride=1, taps=1, period=2, first=3, linear=True),
    Shape(160, span=1, stride=1, taps=4, period=4, first=5),
    Shape(112, span=1, stride=1, taps=1, period=4, first=6),
    Shape(288, span=1, stride=1, taps=1, period=4, first=7),
    Shape(96, span=1, stride=1, taps=1, period=4, first=8),
)
TILT_POINTS, TILT_STD = 6, 20  # of a random equaliser, in the steps of a feature vector
WARM_UP = 100  # steps
COOLING = 0.7  # the share of the training over which the rate falls to nothing
LAST_HINT_WEIGHT = 0.2  # it falls to this from 1


@dataclass(frozen=True)
class Settings:
    """The settings of a training. `copies` counts the clean one, `batch` is in segments, and `rate` is the peak."""

    shapes: tuple[Shape, ...] = SHAPES
    epochs: int = 18
    copies: int = 3
    batch: int = 64
    clean_share: float = 0.6
    rate: float = 3e-3
    decay: float = 0.05
    seed: int = 54


class Batch(NamedTuple):
    """Crops of one length, with the teacher's embeddings and hints."""

    vectors: Tensor
    embeddings: Tensor
    hints: Tensor


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised (Jordan et al., 2024). torch's own works in bfloat16, which most CPUs emulate slowly."""

    def __init__(self, matrices: Sequence[Tensor], decay: float) -> None:
        super().__init__(matrices, {"lr": 0, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:
        """Moves each matrix by about the rate times what AdamW would."""
        [group] = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 0.05)
            update = matrix.grad.lerp(momentum, 0.95)
            wide = update.T if len(update) > update.shape[1] else update
            wide /= wide.norm() + 1e-7
            for _ in range(5):
                gram = wide @ wide.T
                wide.copy_(3.4445 * wide + (2.0315 * gram @ gram - 4.775 * gram) @ wide)
            matrix.mul_(1 - group["lr"] * group["decay"]).sub_(update, alpha=group["lr"] * max(matrix.shape) ** 0.5 / 5)


class Training(nn.Module):
    """The student with its losses and optimisers. `banks` has the clean copies first."""

    def __init__(self, settings: Settings, banks: Sequence[Bank], lessons: Lessons) -> None:
        super().__init__()
        torch.manual_seed(settings.seed)
        self.settings, self.banks, self.lessons = settings, banks, lessons
        self.student = Student(settings.shapes)
        self.to_hints = nn.Linear(settings.shapes[-3].outputs, lessons.hints.shape[1])
        self.usual = torch.from_numpy(np.mean([bank.vectors[::500].mean(0) for bank in banks[:2]], 0)).float()
        self.targets = torch.from_numpy(lessons.targets(settings.shapes[-1].outputs)).float()

        matrices, vectors = ([p for p in self.parameters() if p.ndim == ndim] for ndim in (2, 1))
        self.optimisers = Muon(matrices, settings.decay), torch.optim.AdamW(vectors, weight_decay=0, fused=True)

    def _batches(self, rng: np.random.Generator) -> tuple[int, Iterator[Batch]]:
        """One copy of each segment, in batches of about one length. A copy that lost half its speech is not used."""
        lengths, size = np.array([bank.lengths for bank in self.banks]), self.settings.batch
        segments, period = np.arange(lengths.shape[1]), self.settings.shapes[-1].period
        copies = rng.integers(1, len(lengths), len(segments)) * (rng.random(len(segments)) > self.settings.clean_share)
        copies[lengths[copies, segments] < np.maximum(lengths[0] / 2, LEAST_VECTORS)] = 0
        lengths, starts = lengths[copies, segments], np.array([bank.starts for bank in self.banks])[copies, segments]
        usable = np.flatnonzero(lengths >= LEAST_VECTORS)
        ordered = usable[(lengths * rng.uniform(0.95, 1.05, len(lengths)))[usable].argsort()]
        groups = rng.permutation(ordered[len(ordered) % size :].reshape(-1, size))

        def batch(group: Array) -> Batch:
            length = lengths[group].min() // period * period
            middles = (np.arange(period - 1, length, period) - self.student.delay).clip(0)
            firsts = starts[group] + rng.integers(lengths[group] - length + 1)
            crops = [(self.banks[copy], first) for copy, first in zip(copies[group], firsts, strict=True)]
            vectors = np.array([bank.vectors[first : first + length] for bank, first in crops])
            hints = self.lessons.hints_at(group, np.array([bank.frames[first + middles] for bank, first in crops]))
            return Batch(*(torch.as_tensor(part).float() for part in (vectors, self.targets[group], hints)))

        return len(groups), map(batch, groups)

    def _step(self, batch: Batch, hint_weight: float) -> float:
        count, _, bands = batch.vectors.shape
        tilts = functional.interpolate(torch.randn(count, 1, TILT_POINTS), bands, mode="linear", align_corners=True)
        embeddings, hidden = self.student(centred(batch.vectors + TILT_STD * tilts, self.usual))
        agreement = functional.cosine_similarity(embeddings, batch.embeddings).mean()
        self.zero_grad()
        (hint_weight * functional.mse_loss(self.to_hints(hidden), batch.hints) - agreement).backward()
        for optimiser in self.optimisers:
            optimiser.step()
        return agreement.item()

    def run_epoch(self, number: int) -> float:
        """Trains on each segment once, and returns the mean cosine with the teacher. `number` counts from 0."""
        torch.manual_seed(self.settings.seed + 1 + number)
        (count, batches), cosines = self._batches(np.random.default_rng([self.settings.seed, number])), []
        for step, batch in enumerate(progress(batches, f"Epoch {number + 1}", count), number * count):
            done = step / count / self.settings.epochs
            for optimiser in self.optimisers:
                optimiser.param_groups[0]["lr"] = self.settings.rate * min(
                    (step + 1) / WARM_UP, 1, (1 - done) / COOLING
                )
            cosines.append(self._step(batch, 1 - (1 - LAST_HINT_WEIGHT) * done))
        return float(np.mean(cosines))
