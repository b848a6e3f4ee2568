"""Teaches the network to tell people apart by a margin, and to agree with the teacher."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy, normalize

from tools.training.neural.network import Network
from tools.training.neural.speech import FeatureBank
from vox54.base.arrays import Array
from vox54.base.parallel import progress
from vox54.core.convolutions import Shape

# The layers first run on different frames, which shares the work evenly among the chip's frames.
SHAPES = (
    Shape(outputs=16, span=5, stride=2, taps=4, period=2, first=2),
    Shape(outputs=32, span=3, stride=1, taps=3, period=2, first=2),
    Shape(outputs=32, span=3, stride=2, taps=3, period=2, first=3),
    Shape(outputs=32, span=3, stride=1, taps=3, period=4, first=5),
    Shape(outputs=32, span=3, stride=2, taps=3, period=4, first=6),
    Shape(outputs=208, span=5, stride=1, taps=1, period=4, first=7),
    Shape(outputs=96, span=1, stride=1, taps=1, period=4, first=8),
)
CROP, SHORT_CROP = 160, (24, 64)  # frames; the short one is the start of the long, and stands for a phrase
SHORT_WEIGHT = 0.3  # of its loss, and of its margin
FROM_START = 0.25  # the share of crops that begin where an attempt does
SHARPNESS = 30
TEACHER_DIRECTIONS = 96


@dataclass(frozen=True)
class Settings:
    """The settings of a training. `batch` is in crops, `margin` is a cosine, and `rate` is the peak learning rate."""

    shapes: tuple[Shape, ...] = SHAPES
    rounds: int = 30
    steps: int = 1200  # in each round
    batch: int = 256
    clean_share: float = 0.35
    margin: float = 0.2
    teacher_weight: float = 60
    rate: float = 6e-3
    decay: float = 0.3
    seed: int = 54


class Crops:
    """A bank of feature vectors on the device, from which crops are drawn."""

    def __init__(self, bank: FeatureBank, device: str) -> None:
        self.vectors, self.lengths, self.segments = (torch.from_numpy(part).to(device) for part in bank)
        self.starts = self.lengths.cumsum(0) - self.lengths

    def draw(self, count: int) -> tuple[Tensor, Tensor, Tensor]:
        """Random crops of (count, CROP, bands), and for each its length in frames and the number of its segment."""
        device = self.vectors.device
        chosen = torch.randint(len(self.lengths), (count,), device=device)
        lengths, place = self.lengths[chosen], (torch.rand(count, device=device) - FROM_START) / (1 - FROM_START)
        offsets = (place.relu() * (lengths - CROP).relu()).long()
        within = (offsets[:, None] + torch.arange(CROP, device=device)) % lengths[:, None]
        return self.vectors[self.starts[chosen, None] + within], lengths.clamp(max=CROP), self.segments[chosen]


def _targets(taught: Array) -> Tensor:
    """The teacher's main directions, with their standard deviations made more alike."""
    centred = taught - taught.mean(0)
    variances, directions = (part[..., -TEACHER_DIRECTIONS:] for part in np.linalg.eigh(np.cov(centred.T)))
    return torch.from_numpy(centred @ directions / np.abs(variances) ** 0.25).float()


class Training(nn.Module):
    """The network with its losses and optimisers.

    `people` is (segments,), and numbers each segment's person. `taught` is the teacher's embedding of each segment.
    """

    def __init__(self, settings: Settings, people: Array, taught: Array, device: str) -> None:
        super().__init__()
        torch.manual_seed(settings.seed)
        self.settings, self.network, size = settings, Network(settings.shapes), settings.shapes[-1].outputs
        self.centres = nn.Parameter(0.1 * torch.randn(people.max() + 1, size))
        self.to_teacher = nn.Linear(size, TEACHER_DIRECTIONS)
        self.people, self.targets = torch.from_numpy(people).to(device), _targets(taught).to(device)
        self.to(device)

        matrices, vectors = ([p for p in self.network.parameters() if p.ndim == ndim] for ndim in (2, 1))
        others = [{"params": [*vectors, *self.to_teacher.parameters()], "weight_decay": 0}, {"params": [self.centres]}]
        self.optimisers = (
            torch.optim.Muon(matrices, weight_decay=settings.decay, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, weight_decay=0.05, fused=True),
        )

    def begin_round(self, number: int) -> None:
        """The margin grows over the first 30 %, and the rate falls to nothing over the rest."""
        torch.manual_seed(self.settings.seed + 1 + number)
        done = (number + 0.5) / self.settings.rounds
        self.margin = self.settings.margin * min(done / 0.3, 1)
        for group in (group for optimiser in self.optimisers for group in optimiser.param_groups):
            group["lr"] = self.settings.rate * min((1 - done) / 0.7, 1)

    def _margin_loss(self, embeddings: Tensor, people: Tensor, margin: float) -> Tensor:
        cosines = normalize(embeddings) @ normalize(self.centres).T
        return cross_entropy(
            SHARPNESS * cosines.scatter(1, people[:, None], cosines.gather(1, people[:, None]) - margin), people
        )

    def step(self, clean: Crops, augmented: Crops) -> None:
        """Takes one step of the optimisers, on a batch of clean and augmented crops."""
        count = round(self.settings.batch * self.settings.clean_share)
        drawn = zip(clean.draw(count), augmented.draw(self.settings.batch - count), strict=True)
        vectors, lengths, segments = map(torch.cat, drawn)
        long, short = self.network(vectors, lengths, torch.randint_like(lengths, *SHORT_CROP).minimum(lengths)).chunk(2)

        agreement = cosine_similarity(self.to_teacher(10 * normalize(long)), self.targets[segments]).mean()
        loss = self._margin_loss(long, self.people[segments], self.margin) - self.settings.teacher_weight * agreement
        loss += SHORT_WEIGHT * self._margin_loss(short, self.people[segments], SHORT_WEIGHT * self.margin)
        self.zero_grad()
        loss.backward()
        for optimiser in self.optimisers:
            optimiser.step()

    def run_round(self, number: int, clean: Crops, augmented: Crops) -> None:
        """Takes all the steps of the round with this number, which counts from 0."""
        self.train().begin_round(number)
        for _ in progress(range(self.settings.steps), f"Round {number + 1} of {self.settings.rounds}"):
            self.step(clean, augmented)
