"""A recipe's C front end: from samples to the feature vectors that matchers see."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from vox54.base.arrays import Arrays, Words
from vox54.core import native
from vox54.core.layers import Layer
from vox54.core.structs import Struct
from vox54.recipes.analysis import analysis_struct
from vox54.recipes.recipe import Recipe

Segments: TypeAlias = Sequence[Words]  # one person's feature vectors; each is (frames, width), as long as an attempt

SEGMENT_SECONDS = 5.0  # long recordings of free speech are cut to about this, so that they resemble attempts
PAUSE_SECONDS = 0.5  # ends a take of a phrase, as in dsp/decision.c
PLAIN_SCALE_Q12 = 512  # takes cepstra from Q9 to Q6
LEVEL_STEPS = 2**12 // PLAIN_SCALE_Q12  # of a frame's value, in one step of a feature vector at that scale


class Workspace(NamedTuple):
    """The working memory that a matcher needs, as the fields of vox54_extras count it.

    None, unlike 0, leaves a recipe's fingerprint alone.
    """

    units: int = 0  # outputs of a layer
    cells: int = 0  # paths of a claim
    memory: int | None = None  # words of a network's inputs
    embedding: int | None = None  # values of a frame embedding, which C calls `votes`


NO_WORKSPACE = Workspace()


@dataclass(frozen=True, eq=False)
class FrontEnd:
    """The front end of one recipe. `learnt` is a background, or the front end's part of one.

    Where it has no array, CMN starts from zero, every value has the same scale, and there is no projection.
    """

    recipe: Recipe
    learnt: Arrays

    def struct(self, matcher: int = 0, shared: Struct | None = None, workspace: Workspace = NO_WORKSPACE) -> Struct:
        """The vox54_recipe, with no fingerprint. Without arguments it makes feature vectors, but can score nobody."""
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
            units=workspace.units,
            cells=workspace.cells,
            memory=workspace.memory,
            votes=workspace.embedding,
        )
        return Struct(
            "vox54_recipe",
            fingerprint=0,
            rate=recipe.analysis.rate,
            analysis=analysis_struct(recipe.analysis),
            speech=Struct("vox54_vad_limits", **recipe.vad.limits._asdict()),
            layout=layout,
            least_frames=recipe.frames(recipe.vad.durations.least),
            ample_frames=recipe.frames(recipe.vad.durations.ample),
            matcher=matcher,
            shared=shared,
            phrase=1 if recipe.phrase else None,
            extras=extras,
        )

    @cached_property
    def bare(self) -> Struct:
        """The vox54_recipe with no matcher: all that decides the feature vectors."""
        return self.struct()

    def vectors(self, samples: Words) -> Words:
        """The int16 feature vectors (frames, width) of one clip's speech frames, from samples at the recipe's rate.

        There are none if the clip as a whole is not like speech, or repeats itself.
        """
        session = native.Session(self.bare)
        vectors = session.listen(samples, ["vectors"])["vectors"]
        return vectors[: session.speech_frames]

    def voiced_vectors(self, samples: Words) -> Words:
        """As `vectors`, even if the clip as a whole is not like speech."""
        return native.Session(self.bare).listen(samples, ["vectors"])["vectors"]

    def segments(self, samples: Words) -> list[Words]:
        """The feature vectors of each segment of a recording that holds speech, from samples at the recipe's rate.

        The whole must be like speech too, or a long noise would yield the odd segment that passes by chance. Only
        the takes of a phrase may repeat each other.
        """
        whole = native.Session(self.bare)
        whole.listen(samples)
        if not (whole.speech_frames or (self.recipe.phrase and whole.repeats)):
            return []
        least = self.recipe.frames(self.recipe.vad.durations.least_segment)
        return [vectors for vectors in map(self.vectors, self._cut(samples)) if len(vectors) >= least]

    def _cut(self, samples: Words) -> list[Words]:
        """Into the takes of a phrase, or into even lengths."""
        analysis = self.recipe.analysis
        if not self.recipe.phrase:
            return np.array_split(samples, max(round(len(samples) / analysis.rate / SEGMENT_SECONDS), 1))
        voiced = np.flatnonzero(native.Session(self.bare).listen(samples, ["voiced"])["voiced"])
        pauses = np.flatnonzero(np.diff(voiced) > self.recipe.frames(PAUSE_SECONDS))
        return np.split(samples, (voiced[pauses] + voiced[pauses + 1]) // 2 * analysis.hop)
