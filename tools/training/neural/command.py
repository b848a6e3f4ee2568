"""Trains the network of the `neural` recipe, and writes its background. Run it again, and it carries on."""

import json
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
import torch

from tools.sets import ROOT, SPEECH, augmentation_files
from tools.tables import Table
from tools.training.neural import aside, rounding, teacher
from tools.training.neural.speech import Speech, augmentation_with_babble, corpus_of, read_people
from tools.training.neural.training import Crops, Settings, Training
from vox54.audio import recordings
from vox54.base.arrays import Array, Arrays, Words
from vox54.base.parallel import each
from vox54.core.convolutions import Network
from vox54.core.layers import Layer
from vox54.matchers.neural import SHIPPED, Neural
from vox54.systems.recipes import read_recipe
from vox54.systems.system import System
from vox54.thresholds.margins import built_in_margins
from vox54.training.corpus import Corpus

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
COHORT_EVERY = 8  # segments, of people who are not readers


def _save(state: object, path: Path) -> None:
    """Writes the file whole or not at all."""
    torch.save(state, partial := path.with_suffix(".partial"))
    partial.replace(path)


def train(speech: Speech, settings: Settings, work: Path, device: str) -> Training:
    """Trains the network. Each round augments all the speech anew, and is saved in the folder `work` as it ends."""
    work.mkdir(parents=True, exist_ok=True)
    path, job = work / "training.pt", f"{settings} on {len(speech.segments)} segments"
    state = torch.load(path, device) if path.exists() else None
    if state and state["job"] != job:
        raise click.ClickException(f"{work} holds another training; remove it, or choose another with --work")
    taught = state["taught"].cpu().numpy() if state else teacher.embeddings(speech.segments, device)
    training = Training(settings, np.array([segment.person for segment in speech.segments]), taught, device)
    parts = training, *training.optimisers
    for part, saved in zip(parts, state["parts"] if state else [], strict=False):
        part.load_state_dict(saved)

    remaining = range(state["rounds"] if state else 0, settings.rounds)
    clean = Crops(speech.bank(None), device) if remaining else None
    for number in remaining:
        assert clean
        training.run_round(number, clean, Crops(speech.bank(number), device))
        saved = [part.state_dict() for part in parts]
        _save({"job": job, "taught": torch.from_numpy(taught), "rounds": number + 1, "parts": saved}, path)
    return training


def finish(trained: Network, speech: Speech, corpus: Corpus) -> Arrays:
    """The arrays of the background file, from a network whose normalisation is folded in."""
    plain = [n for n, segment in enumerate(speech.segments) if segment.speed == 1]
    chosen = [n for count, n in enumerate(plain) if speech.segments[n].copies > 1 or count % COHORT_EVERY == 0]
    copies = each(lambda n: speech.features(None, n)[:1] + speech.features(0, n)[:2], chosen, "Extracting features")
    cohort = [vectors for some in copies for vectors in some]

    floating, recipe = rounding.whitened(trained, cohort), read_recipe("neural")
    single = [Layer(layer.weights.astype(np.float32), layer.biases.astype(np.float32)) for layer in floating.layers]
    arrays = rounding.rounded(floating, cohort).arrays("layer") | Network(floating.shapes, single).arrays("ideal")
    return Neural(recipe, {"settings": np.array(json.dumps(recipe.settings())), **arrays}).with_sites(corpus)


def report(system: System, trials: dict[str, list[tuple[aside.Clips, aside.Clips]]]) -> None:
    """Prints the equal error rate of each kind of trial on the people set aside, in percent."""

    def score(people: Sequence[list[Words]], clips: list[Words]) -> Array:
        models = [system.model(system.matcher.train(segments).parameters, 0, 0) for segments in people]
        return np.array(each(lambda vectors: system.scores(models, vectors), clips, "Testing")).T

    rates = {name: np.mean([aside.equal_error(*pair, score) for pair in pairs]) for name, pairs in trials.items()}
    table = Table.of(rates, [[f"{rate:.1f}" for rate in rates.values()]])
    click.echo(f"\nEqual error rates of the people set aside\n\n{table}")


@click.command(help=__doc__)
@click.argument("more", nargs=-1, type=FOLDER)
@click.option("--noises", type=FOLDER, help="More noises than the shared ones.")
@click.option("--work", type=Path, default=ROOT / "build/neural", help="Where the training is kept.")
@click.option("-o", "--output", type=Path, default=SHIPPED)
@click.option("--device", default="cpu", help="As torch names it.")
def main(more: tuple[Path, ...], noises: Path | None, work: Path, output: Path, device: str) -> None:
    """MORE are folders of speech beside the shared background, with one subfolder a person."""
    people, groups = aside.set_aside(read_people([SPEECH / "background", *more]))
    rooms, sounds = augmentation_files()
    speech = Speech.of(
        people, augmentation_with_babble(people, rooms, [*sounds, *(recordings.find(noises) if noises else [])])
    )
    trained = rounding.folded(train(speech, Settings(), work, device).network)
    background = finish(trained, speech, corpus_of(people, speech.augmentation))
    np.savez_compressed(output, allow_pickle=False, **background, **built_in_margins(read_recipe("neural")))
    report(System(read_recipe("neural"), background), aside.trials(groups, speech.augmentation))


if __name__ == "__main__":
    main()
