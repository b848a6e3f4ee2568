"""A recipe's C front end: from samples to the rows of features that matchers see."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from vox54 import native
from vox54.analysis import analysis_struct
from vox54.arrays import Array, Arrays, Words
from vox54.layers import Layer
from vox54.recipe import Recipe
from vox54.speech import durations, speech_limits
from vox54.structs import Struct

Pieces: TypeAlias = Sequence[Words]  # one voice's rows, in pieces the length of an attempt

PIECE_SECONDS = 5.0  # long recordings of free speech are cut to about this, so that they resemble attempts
PAUSE_SECONDS = 0.5  # ends a take of a phrase, as in dsp/decision.c
PLAIN_SCALE_Q12 = 512  # takes cepstra from Q9 to Q6


class Room(NamedTuple):
    """What a matcher needs of the core's limits. None, unlike 0, leaves a recipe's fingerprint alone."""

    units: int = 0
    cells: int = 0
    memory: int | None = None
    votes: int | None = None


NO_ROOM = Room()


@dataclass(frozen=True, eq=False)
class FrontEnd:
    """`learnt` is a background, or that part of one. Where it is silent, the mean starts at zero, every value has the
    same scale, and there is no projection.
    """

    recipe: Recipe
    learnt: Arrays

    def struct(
        self, fingerprint: int = 0, matcher: int = 0, shared: Struct | None = None, room: Room = NO_ROOM
    ) -> Struct:
        """The vox54_recipe. Without arguments it makes rows, but can score nobody."""
        recipe, width = self.recipe, self.recipe.unprojected_width
        projection = Layer.of(self.learnt, "projection").struct() if "projection_shift" in self.learnt else None
        layout = Struct(
            "vox54_layout",
            loudness=int(recipe.loudness),
            deltas=int(recipe.deltas),
            running_mean=int(recipe.running_mean),
            width=projection["count"] if projection else width,
            usual=self.learnt.get("usual", np.zeros(max(len(recipe.statics), 1), np.int16)),
            scale_q12=self.learnt.get("scale_q12", np.full(width, PLAIN_SCALE_Q12, np.int16)),
        )
        extras = Struct(
            "vox54_extras",
            unused_cepstra=recipe.analysis.cepstra - recipe.count("mfcc"),
            lpc=recipe.count("lpc"),
            lpcc=recipe.count("lpcc"),
            mel=recipe.count("mel") or None,
            double_deltas=int(recipe.double_deltas),
            sdc=Struct("vox54_sdc", **recipe.shifted._asdict()),
            projection=projection,
            **room._asdict(),
        )
        return Struct(
            "vox54_recipe",
            fingerprint=fingerprint,
            rate=recipe.analysis.rate,
            analysis=analysis_struct(recipe.analysis),
            speech=speech_limits(recipe),
            layout=layout,
            least_frames=recipe.frames(durations(recipe).least),
            ample_frames=recipe.frames(durations(recipe).ample),
            matcher=matcher,
            shared=shared,
            phrase=1 if recipe.phrase else None,
            extras=extras,
        )

    @cached_property
    def bare(self) -> Struct:
        """All that decides the rows."""
        return self.struct()

    def rows(self, samples: Words) -> Words:
        """The rows of one clip's speech frames. There are none if the clip is not like speech."""
        session = native.Session(self.bare)
        rows = session.listen(samples, ["rows"])["rows"]
        return rows[: session.speech_frames]

    def cut(self, samples: Words) -> list[Array]:
        """Into the takes of a phrase, or into even lengths."""
        analysis = self.recipe.analysis
        if not self.recipe.phrase:
            return np.array_split(samples, max(round(len(samples) / analysis.rate / PIECE_SECONDS), 1))
        spoken = np.flatnonzero(native.Session(self.bare).listen(samples, ["spoken"])["spoken"])
        pauses = np.flatnonzero(np.diff(spoken) > self.recipe.frames(PAUSE_SECONDS))
        return np.split(samples, (spoken[pauses] + spoken[pauses + 1]) // 2 * analysis.hop)

    def pieces(self, samples: Words) -> list[Words]:
        """The rows of each piece of a recording that holds speech.

        The whole must be like speech too, or a long noise would yield the odd piece that passes by chance.
        """
        if not len(self.rows(samples)):
            return []
        least = self.recipe.frames(durations(self.recipe).least_piece)
        return [rows for rows in map(self.rows, self.cut(samples)) if len(rows) >= least]
