"""Trains the network of the `neural` recipe, and writes its background. Run it again, and it carries on.

It keeps the convolutional branch that ships, and trains a new time-delay branch beside it. MORE are folders of speech
beside the shared background, with one subfolder a person. The shipped weights learnt from:

\b
- the background: LibriSpeech (CC BY 4.0), speechocean762 (free for any use) and AN4 (see NOTICE);
- Common Voice (CC0), in English, Persian and some 60 other languages;
- the recordings of Picovoice's wake word benchmark (Apache 2.0).
"""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch

from tools.sets import ROOT, SHARED, SPEECH, augmentation_files
from tools.tables import Table
from tools.training.neural import aside
from tools.training.neural.banks import Bank, Lessons, kept, main_directions
from tools.training.neural.rounding import rounded
from tools.training.neural.speech import SPEEDS, Speech, augmentation_with_babble, corpus_of, read_people
from tools.training.neural.student import array_of
from tools.training.neural.teacher import Teacher
from tools.training.neural.training import Settings, Training
from vox54.base.arrays import Array, Arrays, Words, to_words
from vox54.base.parallel import each
from vox54.core.layers import Layer
from vox54.core.network import Branch, network_arrays, read_network
from vox54.frontend.front_end import LEVEL_STEPS
from vox54.matchers.neural import SHIPPED, Neural
from vox54.systems.recipes import read_recipe
from vox54.systems.system import System
from vox54.thresholds.margins import built_in_margins
from vox54.training.corpus import Corpus

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
STUDENT_LENGTH = 0.8  # of its part of the embedding, against that of the convolutional branch
CONVOLUTIONAL_BITS, TIME_DELAY_BITS = (8, 5, 5, 5, 5, 5, 5), (5, 4, 4, 4, 4, 4, 4, 4, 4)  # of each layer's weights
COHORT, ROUNDING_EVERY = 1500, 6  # segments by which the branches are joined, and the share by which they are rounded


def train(speech: Speech, teacher: Path, settings: Settings, work: Path) -> Training:
    """Trains the time-delay branch. The folder `work` keeps what is made of the speech, and each epoch as it ends."""
    work.mkdir(parents=True, exist_ok=True)
    path, job = work / "training.pt", f"{settings} on {len(speech.segments)} segments"
    if not (record := work / "job.txt").exists():
        record.write_text(job, encoding="utf-8")
    if record.read_text(encoding="utf-8") != job:
        raise click.ClickException(f"{work} holds another training; remove it, or choose another with --work")

    banks = [Bank(*kept(work / f"copy-{n}", partial(Bank.of, speech, n))) for n in range(settings.copies)]
    lessons = Lessons(*kept(work / "lessons", lambda: Lessons.of(Teacher(teacher), speech.segments)))
    training = Training(settings, banks, lessons)
    state: dict[str, Any] = torch.load(path) if path.exists() else {"epochs": 0, "parts": []}
    parts: list[torch.nn.Module | torch.optim.Optimizer] = [training, *training.optimisers]
    for part, saved in zip(parts, state["parts"], strict=False):
        part.load_state_dict(saved)
    for number in range(state["epochs"], settings.epochs):
        click.echo(f"Epoch {number + 1}: the mean cosine with the teacher is {training.run_epoch(number):.3f}.")
        torch.save({"epochs": number + 1, "parts": [part.state_dict() for part in parts]}, work / "training.partial")
        (work / "training.partial").replace(path)
    return training


def _joined(branches: Sequence[Branch], embeddings: Sequence[Array]) -> list[Branch]:
    """Both branches, with the student's last layer changed so that its embeddings are centred and partly whitened.

    `embeddings` has each one's (segments, outputs) mean frame embeddings. A rotation evens out the rows of the weights.
    """
    (convolutional, student), (own, learnt) = branches, embeddings
    centred, size = learnt - learnt.mean(0), learnt.shape[1]
    projection = main_directions(centred / np.linalg.norm(centred, axis=1, keepdims=True), size)
    projection = projection @ np.linalg.qr(np.random.default_rng(54).normal(size=(size, size)))[0]
    projection *= STUDENT_LENGTH * np.linalg.norm(own) / np.linalg.norm(centred @ projection)
    *hidden, last = student.layers
    last = Layer(projection.T @ last.weights, (last.biases - learnt.mean(0)) @ projection)
    return [convolutional, Branch(student.shapes, [*hidden, last])]


def _compact(branch: Branch) -> Branch:
    layers = [Layer(layer.weights.astype(np.float16), layer.biases.astype(np.float32)) for layer in branch.layers]
    return Branch(branch.shapes, layers)


def finish(training: Training, corpus: Corpus) -> Arrays:
    """The arrays of the background file."""
    shipped, banks = System.named("neural"), training.banks[:2]
    arrays = {"settings": shipped.background["settings"], "usual": to_words(array_of(training.usual) * LEVEL_STEPS)}
    at_own_speed = np.arange(len(SPEEDS) // 2, len(banks[0].lengths), len(SPEEDS))
    chosen = [bank.segment(n) for n in at_own_speed[:: -(-len(at_own_speed) * len(banks) // COHORT)] for bank in banks]
    cohort = [vectors for vectors in chosen if len(vectors) >= aside.LEAST_VECTORS]

    branches = [read_network(shipped.background, "ideal")[0], training.student.folded()]
    matcher = Neural(shipped.recipe, arrays)
    inputs = [[matcher.inputs(branch, vectors) for vectors in cohort] for branch in branches]
    embeddings = [
        np.array([steps.mean(0) for steps in each(partial(branch.frame_embeddings, whole=False), rows, "Embedding")])
        for branch, rows in zip(branches, inputs, strict=True)
    ]
    floating = _joined(branches, embeddings)
    whole = rounded(floating, [CONVOLUTIONAL_BITS, TIME_DELAY_BITS], [rows[::ROUNDING_EVERY] for rows in inputs])
    arrays |= network_arrays(whole, "layer") | network_arrays(list(map(_compact, floating)), "ideal")
    return Neural(shipped.recipe, arrays).with_sites(corpus)


def report(system: System, trials: Iterable[tuple[str, list[aside.Trials]]]) -> Table:
    """The equal error rate under each condition on the people set aside, in percent."""

    def score(people: Sequence[list[Words]], clips: list[Words]) -> Array:
        models = [system.model(system.matcher.train(segments).parameters, 0, 0) for segments in people]
        return np.array(each(lambda vectors: system.scores(models, vectors), clips, "Testing")).T

    rates = {name: np.mean([group.equal_error(score) for group in groups]) for name, groups in trials}
    return Table.of(rates, [[f"{rate:.2f}" for rate in rates.values()]])


@click.command(help=__doc__)
@click.argument("more", nargs=-1, type=FOLDER)
@click.option("--teacher", type=FOLDER, default=SHARED / "teacher", help="It holds xvector.py and its weights.")
@click.option("--work", type=Path, default=ROOT / "build/neural", help="Where the training is kept: 9 GB for 23 hours.")
@click.option("-o", "--output", type=Path, default=SHIPPED)
def main(more: tuple[Path, ...], teacher: Path, work: Path, output: Path) -> None:
    """Prints the equal error rates of the people who are set aside."""
    torch.set_flush_denormal(True)
    people, set_aside = aside.set_aside(read_people([SPEECH / "background", *more]))
    speech = Speech.of(people, augmentation_with_babble(people, *augmentation_files()))
    background = finish(train(speech, teacher, Settings(), work), corpus_of(people, speech.augmentation))
    np.savez_compressed(output, allow_pickle=False, **background, **built_in_margins(read_recipe("neural")))
    table = report(System(read_recipe("neural"), background), aside.trials(set_aside, speech.augmentation))
    click.echo(f"\nEqual error rates of the {len(set_aside)} people set aside\n\n{table}")


if __name__ == "__main__":
    main()
