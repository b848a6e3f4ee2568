"""Reads a list of trials, as VoxCeleb or Kaldi writes them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vox54.audio.decoders import SUFFIXES
from vox54.base.arguments import PathLike, path_of
from vox54.base.arrays import Array
from vox54.base.errors import Vox54Error

VOXCELEB, KALDI = {"1": True, "0": False}, {"target": True, "nontarget": False}
MAX_BYTES = 512 << 20  # of a list


@dataclass(frozen=True, eq=False)
class TrialList:
    """The arrays are (trials,). `enrolled` indexes the `models`, and `tested` indexes the `files`."""

    files: list[Path]
    models: list[tuple[int, ...]]  # the files of each
    names: list[tuple[str, str]]  # both sides of each trial, as the list has them
    enrolled: Array
    tested: Array
    genuine: Array


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Vox54Error(f"{path} has over {MAX_BYTES >> 20} MB; split it into several lists")
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            yield from ((number, line.strip()) for number, line in enumerate(file, 1) if line.strip())
    except OSError as error:
        raise Vox54Error(f"cannot read {path}: {error.strerror}") from error


def _table(folders: list[Path], name: str) -> dict[str, str]:
    """One of Kaldi's, from the first folder that has it: the rest of each line, by its first word."""
    path = next((folder / name for folder in folders if (folder / name).is_file()), None)
    return {line.split()[0]: line[len(line.split()[0]) :].strip() for _, line in _lines(path)} if path else {}


def _trial(path: Path, number: int, line: str) -> tuple[str, str, bool]:
    match line.split():
        case [enrolled, tested, label] if label in KALDI:
            return enrolled, tested, KALDI[label]
        case [label, enrolled, tested] if label in VOXCELEB:
            return enrolled, tested, VOXCELEB[label]
    raise Vox54Error(f"line {number} of {path} is like neither `1 a.wav b.wav` nor `a b target`: {line[:60]!r}")


def read_trial_list(trials: PathLike, root: PathLike | None = None) -> TrialList:
    """Names lead from `root`, which is by default the list's folder. Kaldi's wav.scp and spk2utt may lie in either."""
    path = path_of("a list of trials", trials)
    root = path.parent if root is None else path_of("the root", root)
    recordings, utterances = (_table([root, path.parent], name) for name in ("wav.scp", "spk2utt"))
    files, models = dict[Path, int](), dict[tuple[int, ...], int]()

    @cache
    def file_of(name: str) -> int:
        if (given := recordings.get(name, name)).endswith("|"):
            raise Vox54Error(f"wav.scp gives {name!r} as a command, which vox54 does not run; give it as a file")
        given = given.replace("\\", "/")
        places = (
            root / given,
            *[Path(given)] * (name in recordings),
            *(root / f"{given}{s}" for s in sorted(SUFFIXES)),
        )
        if (found := next((place for place in places if place.is_file()), None)) is None:
            raise Vox54Error(f"{path} names {name!r}, but there is no file {root / given}; give its folder as --root")
        return files.setdefault(found.resolve(), len(files))

    @cache
    def model_of(name: str) -> int:
        names = utterances[name].split() if name in utterances and name not in recordings else [name]
        return models.setdefault(tuple(map(file_of, names)), len(models))

    listed = [_trial(path, *line) for line in _lines(path)]
    if {genuine for *_, genuine in listed} != {True, False}:
        raise Vox54Error(f"error rates need both genuine and impostor trials, and {path} lacks one kind")
    enrolled, tested, genuine = np.array([(model_of(one), file_of(other), same) for one, other, same in listed]).T
    return TrialList(list(files), list(models), [trial[:2] for trial in listed], enrolled, tested, genuine > 0)
