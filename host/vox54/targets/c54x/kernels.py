"""Runs the shipped assembly on the simulator, as the firmware would call it, and watches each stage."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from vox54.base.arrays import Array, Words
from vox54.targets.c54x.declarations import assembly_type
from vox54.targets.c54x.layout import Constants, join_longs, nested_offsets, split_longs
from vox54.targets.c54x.machine import PROGRAM, Machine, SimulationError
from vox54.targets.c54x.memory import Plan

CYCLES_PER_CALL = 1_000_000  # far more than a hop takes
OUTCOME = "score_q10", "verdict", "sum", "weight"


class Kernels:
    """One attempt against each of the plan's models, with memory laid out as the plan says."""

    def __init__(self, plan: Plan, junk: int = 54) -> None:
        self.plan, self.machine = plan, Machine(plan.board, plan.image.program, junk=junk)
        self.verifier, self.resampler = plan.state_origin, plan.state_origin + plan.state["verifier"]
        self.claims = plan.data_origin + plan.stack_words - plan.stack_above
        self.machine["sp"] = self.stack_top = plan.state_end if plan.stack_above else self.claims
        claims_end = self.claims + plan.claim_words * len(plan.models)
        self.chunk = plan.recording_end if plan.codec_off_chip else claims_end
        self.cycles = Counter[str]()  # by stage, since the caller last cleared it
        self._taps: dict[str, list[Array]] = defaultdict(list)
        self._stage, self._since = "control", 0

        beside_buffers = Constants(self.chunk + plan.buffer_words)
        constants = Constants(claims_end) if plan.codec_off_chip else beside_buffers
        for number, model in enumerate(plan.models.values()):
            self.machine.write(self.claim_field(number, "model"), [constants.place(model)])
        self.recipe, self.filter = constants.place(plan.tables), beside_buffers.place(plan.resampling_filter)
        for placed in (constants, beside_buffers):
            self.machine.write(placed.origin, placed.words)
        for section in plan.weights:
            self.machine.write(section.origin, section.words, PROGRAM)
        readers = self._readers()
        for label, stage in plan.image.stages.items():
            self.machine.hook(self.machine.program.symbols[label], partial(self._enter, stage, readers.get(label)))

    def claim_field(self, number: int, name: str) -> int:
        """The address of a field of one model's claim, or of the accumulator inside it."""
        return self.claims + self.plan.claim_words * number + nested_offsets(assembly_type("vox54_claim"))[name]

    def call(self, function: str, *arguments: int) -> int:
        """Calls a function of vox54.h, named without its prefix, on word arguments. Returns accumulator A."""
        self._enter("resampler" if "resample" in function else "control", None)
        self.machine.cycle_limit = self.machine.cycles + CYCLES_PER_CALL
        result = self.machine.call(f"vox54_c54x_{function}", *arguments)
        self._enter("control", None)
        return result

    def start(self) -> None:
        """Starts the resampler and the verifier. It raises a SimulationError if the assembly refuses either."""
        rate = split_longs(self.plan.codec_rate).tolist()
        resampling = self.call("start_resampler", self.resampler, self.filter, self.recipe, *rate)
        if not resampling or not self.call("start", self.verifier, self.recipe, self.claims, len(self.plan.models)):
            raise SimulationError("the assembly refused the recipe or a model")

    def listen(self, samples: Words) -> None:
        """Resamples and hears up to one chunk of int16 samples at the codec's rate."""
        self.machine.write(self.chunk, samples)
        count = self.call("resample", self.resampler, self.chunk, len(samples))
        self._taps["resampler"].append(self.machine.read(self.chunk, count))
        self.call("listen", self.verifier, self.chunk, count)

    def take_taps(self) -> dict[str, Array]:
        """The words that each stage has made since the last time, end to end, less any false start."""
        taps, self._taps = self._taps, defaultdict(list)
        return {stage: np.concatenate(parts) for stage, parts in taps.items()}

    def outcome(self, number: int) -> dict[str, int]:
        """The fields of vox54_outcome for the model with this index, as the chip works them out."""
        claim = self.claims + self.plan.claim_words * number
        results = [self.call(function, self.verifier, claim) for function in ("score_q10", "decide")]
        words = np.array(results).astype(np.int16).tolist()  # of a 16-bit result, C takes only the low word
        totals = [join_longs(self.machine.read(self.claim_field(number, name), 2)).item() for name in ("sum", "weight")]
        return dict(zip(OUTCOME, [*words, *totals], strict=True))

    def _enter(self, stage: str, reader: Callable[[], None] | None) -> None:
        self.cycles[self._stage] += self.machine.cycles - self._since
        self._stage, self._since = stage, self.machine.cycles
        if reader:
            reader()

    def _readers(self) -> dict[str, Callable[[], None]]:
        """By the label at which a stage's words are complete."""
        recipe, analysis = self.plan.system.recipe, self.plan.system.recipe.analysis
        bit_reversed = np.array([int(f"{n:0{analysis.fft.bit_length() - 1}b}"[::-1], 2) for n in range(analysis.frame)])
        symbols = self.machine.program.symbols

        def read(symbol: str, count: int) -> Words:
            return self.machine.read(self.verifier + symbols[symbol], count)

        def tap(stage: str, words: Callable[[], Array]) -> Callable[[], None]:
            return lambda: self._taps[stage].append(words())

        def tap_cepstra() -> None:
            self._taps["cepstrum"].append(read("CEPSTRA", analysis.cepstra))
            self._taps["speech"].append(np.zeros(1, np.int16))

        def tap_vector() -> None:
            self._taps["features"].append(read("VECTOR", recipe.width))
            self._taps["speech"][-1][0] = 1

        def take_back() -> None:
            self._taps.pop("features", None)
            for flag in self._taps.get("speech", []):
                flag[0] = 0

        return {
            "window": tap("dc", lambda: read("FRAME_SAMPLES", 1 + analysis.frame)),
            "seed": tap("window", lambda: read("WINDOWED", analysis.fft)[bit_reversed]),
            "log_mel": tap("fft", lambda: join_longs(read("POWERS", analysis.fft + 2)).view(np.uint32) / 2),
            "cepstrum": tap("mel", lambda: join_longs(read("LOGS", 2 * analysis.bands + 2))),
            "detect": tap_cepstra,
            "forget": take_back,
            "match": tap_vector,
        }
