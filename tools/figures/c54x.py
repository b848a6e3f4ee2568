"""Simulates the assembly on trial clips, and prints the tables of docs/c54x.md."""

import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

import vox54
from tools.sets import SPEECH, import_shared
from tools.tables import print_table
from vox54.audio.recordings import speakers_in
from vox54.base.arrays import Words
from vox54.base.parallel import each
from vox54.core import native
from vox54.frontend.resampling import filter_struct
from vox54.systems.system import System
from vox54.targets.c54x.boards import BOARDS, C5402, C5416
from vox54.targets.c54x.image import STAGES
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.memory import Plan
from vox54.targets.c54x.simulation import compare

READ = SPEECH / "read"
RECIPES = "vq", "vq-plain", "neural"


def cycles(store: vox54.Store, clips: list[Path]) -> None:
    columns, words = {}, Counter[str]()
    for recipe in RECIPES:
        for target in [C5416.name] if recipe == "neural" else reversed(BOARDS):
            runs = each(partial(store.simulate, recipe, target=target), clips, "Simulating")
            columns[f"`{recipe}`, {target.upper()}"] = max(runs, key=lambda run: run.cycles_per_frame)
            words += Counter(compared=sum(run.words for run in runs), different=sum(run.mismatches for run in runs))
    rows = [
        (stage, *(f"{run.cycles.get(stage, 0):,}" for run in columns.values()))
        for stage in dict.fromkeys(STAGES.values())
    ]
    rows.append(("**worst frame**", *(f"**{run.cycles_per_frame:,}**" for run in columns.values())))
    rows.append(("MIPS", *(str(run.mips) for run in columns.values())))
    print_table(f"Cycles in the worst frame of {len(clips)} clips", ["Stage", *columns], rows)
    print(f"\n{words['different']:,} of {words['compared']:,} words differ from the native build's.")


def slowest_possible() -> None:
    """Only the search depends on the data. It is slowest when each codeword is nearer than all before it."""
    usual = System.named("vq")
    nearing = np.repeat(np.arange(2047, 1023, -8, dtype=np.int16)[:, None], usual.recipe.width, 1)
    system = System(usual.recipe, {**usual.background, "codebook": nearing})
    voice = usual.matcher.train([usual.front_end.vectors(native.known_signal())]).parameters
    found = compare(Kernels(Plan.of(C5416, system, {"": system.model(voice, 0, 0)})), native.known_signal())
    print(f"\nWith a codebook in the worst order, a frame of `vq` takes {sum(found.worst_frame.values()):,} cycles.")


def memory() -> None:
    profiles = [*(vox54.profile(target=target) for target in BOARDS), vox54.profile(recipe="neural")]
    cells = [
        {item.name: f"{item.words:,}" + " off the chip" * (item.memory == "off-chip") for item in p.memory}
        for p in profiles
    ]
    bases = {item.name: item.basis for profile in profiles for item in profile.memory}
    rows = [(name, *(column.get(name, "") for column in cells), basis) for name, basis in bases.items()]
    rows.append(("**on the chip**", *(f"**{p.data_words + p.program_words:,}**" for p in profiles), ""))
    rows.append(("spare for data", *(f"{p.spare_words:,}" for p in profiles), ""))
    rows.append(("most speakers", *(str(p.most_speakers) for p in profiles), ""))
    print_table(
        "Words with one speaker", ["Part", *(f"`{p.recipe}`, {p.target.upper()}" for p in profiles), "Basis"], rows
    )


def simulator_time(store: vox54.Store, clip: Path) -> None:
    rows = []
    for target in BOARDS:
        start = time.perf_counter()
        store.simulate("vq", clip, target=target)
        rows.append((target.upper(), f"{time.perf_counter() - start:.2f}"))
    print_table("Seconds to simulate and compare a 5 s clip", ["Target", "Seconds"], rows)


def resampler_error_rates(store: vox54.Store, folder: Path) -> None:
    """People enrol on the PC, and are tested through each resampler."""
    codec_rate, rate = C5402.rates[0], store.verifier("vq").rate

    def on_chip(clip: Path) -> Words:
        return native.resample(filter_struct(codec_rate, rate), vox54.load(clip, to_rate=codec_rate))

    for speaker, clips in speakers_in(READ / "test-5s").items():
        (folder / speaker).mkdir(parents=True)
        for clip in clips:
            on_chip(clip).tofile(folder / speaker / f"{clip.stem}.raw")
    rows = []
    for name, test in [("soxr", READ / "test-5s"), ("the chip's", folder)]:
        summary = vox54.evaluate(READ / "enroll", test, rate=rate).summary
        rows.append(
            (
                name,
                *(f"{100 * x:.1f}" for x in (summary.equal_error_rate, summary.false_accept_rate, summary.miss_rate)),
            )
        )
    print_table("`vq` on test-5s, in percent", ["Resampler", "Equal error", "False accepts", "Misses"], rows)


def main() -> None:
    import_shared("one_microphone")
    clips = sorted([*READ.glob("test-5s/*/*"), *READ.glob("test-room/*/*")])[::16]
    with tempfile.TemporaryDirectory() as folder:
        store = vox54.Store(Path(folder, "voices.db"))
        for recipe in RECIPES:
            store.enroll(recipe, min((READ / "enroll").iterdir()), recipe=recipe)
        simulator_time(store, clips[0])
        memory()
        resampler_error_rates(store, Path(folder, "resampled"))
        cycles(store, clips)
    slowest_possible()


if __name__ == "__main__":
    main()
