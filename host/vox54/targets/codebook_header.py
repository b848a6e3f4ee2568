"""Writes any codebook as a C header."""

import re

import numpy as np

from vox54.base.arguments import PathLike, path_of, whole_number
from vox54.base.arrays import Words, pad_to_even
from vox54.base.errors import Vox54Error
from vox54.base.templates import Templates
from vox54.core.structs import codebook_struct
from vox54.matchers.codebook import SIZE_STEP
from vox54.targets.csource import initialiser
from vox54.targets.folder import write_files
from vox54.training.codebooks import checked_matrix

LONGEST_SQUARED = 2**29  # of a codeword that the core can search: see vox54_data.h

_render = Templates("vox54.targets").render


def write_codebook(path: PathLike, codebook: Words, *, q: int, name: str = "codebook") -> None:
    """Writes an int16 codebook (size, dimensions), whose words are real values times 2^`q`, as a C89 header.

    Its names start with `name`. After `vox54.h`, it also gives `name`_search, which the core's search can take.
    """
    path, codebook, q = path_of("a header", path), checked_matrix(codebook, "codebook"), whole_number("q", q, -32, 32)
    if path.suffix.lower() != ".h":
        raise Vox54Error(f"{path} must end in .h")
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z]\w{0,19}", name, re.ASCII)):
        raise Vox54Error(f"the name must be a C identifier of up to 20 characters, not {name!r}")
    # The search takes four codewords and two values at a time, and a later copy never wins a tie.
    padded = np.pad(pad_to_even(codebook), ((0, -len(codebook) % SIZE_STEP), (0, 0)), "edge")
    searchable = np.square(padded, dtype=np.int64).sum(1).max() < LONGEST_SQUARED
    values = {
        "codebook": codebook,
        "padded": padded,
        "lengths": codebook_struct(padded)["squared_lengths"] if searchable else None,
    }
    text = _render("codebook.h", **values, name=name, q=q, initialiser=initialiser)
    write_files(path.parent, {path.name: text}, private=[path.name], stale=[])
