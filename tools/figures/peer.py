"""Espressif's x-vector network on the same trials as vox54's recipes."""

from pathlib import Path

import numpy as np

from tools.figures.trials import read_folder
from tools.pages import Figures
from tools.sets import PHRASES, import_shared, temporary_trial_sets
from tools.tables import Table, percent, quoted
from vox54.base.arrays import Array, Words
from vox54.base.parallel import each
from vox54.evaluation import metrics


def equal_error(enroll: Path, test: Path) -> float:
    """As a fraction. A score is the cosine of a clip's embedding with the mean of those of a person's enrolment."""
    xvector = import_shared("teacher.xvector")

    def embeddings(clips: list[Words]) -> Array:
        return np.array([xvector.embed(samples / 32768) for samples in clips])

    enrolled, tested = (each(embeddings, read_folder(folder, xvector.RATE), "Embedding") for folder in (enroll, test))
    models = np.array([own.mean(0) / np.linalg.norm(own.mean(0)) for own in enrolled])
    genuine = np.arange(len(models))[:, None] == np.repeat(np.arange(len(tested)), [len(own) for own in tested])
    return metrics.curve(models @ np.concatenate(tested).T, genuine).equal_error()


def peer() -> Figures:
    """Its equal error rate on each set, in percent."""
    rates = {name: equal_error(*folders) for name, folders in temporary_trial_sets().items()}
    rates["phrase"] = float(np.mean([equal_error(*folders) for folders in PHRASES.values()]))
    return {"peer": Table.of(["System", *quoted(*rates)], [["Espressif's x-vector", *map(percent, rates.values())]])}
