"""The Code Composer project is whole and consistent. TI's tools have never read it."""

import json
import re

import numpy as np
import pytest

import vox54
from tests.support.compiling import CC, output_of
from tools.assets.assemble import link
from vox54.targets.c54x.boards import BOARDS
from vox54.targets.c54x.coff import read_program
from vox54.targets.c54x.image import IMAGES, Image
from vox54.targets.c54x.machine import Machine
from vox54.targets.c54x.memory import Plan

ON_CHIP = {"c5402": 0x4000, "c5416": 0x10000}


def ranges(folder, target):
    text = (folder / f"{target}.cmd").read_text()
    found = re.findall(r"(\w+): +origin = (\w+), length = (\w+)", text)
    assert set(re.findall(r"> (\w+) PAGE", text)) == {name for name, _, _ in found}
    return {name: range(int(origin, 16), int(origin, 16) + int(length, 16)) for name, origin, length in found}


def overwritten(folder, target):
    """The ranges of the memory map that lose a word when the simulated kit's others are filled."""
    memory, machine = ranges(folder, target), Machine(BOARDS[target], Image(BOARDS[target]).program)
    pages = {name: int(page) for name, page in re.findall(r"> (\w+) PAGE (\d)", (folder / f"{target}.cmd").read_text())}
    for number, (name, addresses) in enumerate(memory.items()):
        machine.write(addresses.start, np.full(len(addresses), number), pages[name])
    return [
        name
        for number, (name, addresses) in enumerate(memory.items())
        if (machine.read(addresses.start, len(addresses), pages[name]) != number).any()
    ]


def test_the_c5402s_code_and_data_do_not_meet_in_its_one_sram(guarded, tmp_path):
    guarded.export_unit(tmp_path, "front", target="c5402", codec_rate=44100)
    assert overwritten(tmp_path, "c5402") == []
    assert max(addresses.stop for addresses in ranges(tmp_path, "c5402").values()) == 0xF000

    memory_map = tmp_path / "c5402.cmd"
    memory_map.write_text(re.sub(r"(COMPILED: +origin = )\w+", r"\g<1>0x4000", memory_map.read_text()))
    assert overwritten(tmp_path, "c5402") == ["COMPILED"]


@pytest.mark.parametrize(
    ("target", "runtimes"), [("c5402", ("rts.lib", "rts500.lib")), ("c5416", ("rts_ext.lib", "rts500EXT.lib"))]
)
def test_a_project_names_the_libraries_of_one_release(cli, store, tmp_path, target, runtimes):
    command = "export", "--speaker", "john", "--target", target, "-o"
    for release, runtime in zip(("3.1", "3.3"), runtimes, strict=True):
        cli(*command, release, "--ccs", release)
        cli(*command, release)
        builds = "".join((tmp_path / release / f"{target}.{kind}").read_text() for kind in ("pjt", "mak"))
        assert (re.findall(r"rts\w*\.lib", builds), re.findall(r"_v(\d\.\d)", builds)) == ([runtime] * 2, [release])
    assert "was written for another target or release" in cli(*command, "3.1", "--ccs", "3.3")[2]
    assert "only for --target c5402 or c5416" in cli("export", "-o", "plain", "--ccs", "3.1")[2]


def test_what_cannot_keep_up_does_not_fit(cli, recipe_file, tmp_path):
    slow = recipe_file('base = "vq-plain"', rate=16000, hop=80, fft=1024, frame=1024, codebook_size=4)
    found = vox54.profile(target="c5402", recipe=slow)
    assert (found.fits, found.spare_words > 0, found.spare_mips < 0) == (False, True, True)
    assert "MIPS too slow for the c5402" in cli("profile", "--target", "c5402", "--recipe", slow)[1]
    status, _, errors = cli("export", "-o", "door", "--target", "c5402", "--recorder", "--recipe", slow)
    assert (status, "MIPS, estimated, and the c5402 has 90" in errors, (tmp_path / "door").exists()) == (2, True, False)


@pytest.mark.parametrize("assembly", [True, False])
@pytest.mark.parametrize("target", BOARDS)
def test_the_memory_map_holds_what_the_profile_counts(store, tmp_path, target, assembly):
    store.export(tmp_path, speakers=["john"], target=target, assembly=assembly)
    memory, found = ranges(tmp_path, target), vox54.profile(target=target, assembly=assembly)
    words = {item.name: item.words for item in found.memory}
    assert overwritten(tmp_path, target) == []
    assert len(memory["VERIFIER"]) == words["verifier"]
    assert len(memory["DATA"]) > sum(words[name] for name in ("stack", "speakers", "background", "front end tables"))
    assert len(memory["COMPILED"]) > words["compiled C"]
    assert 0x2000 <= memory["VERIFIER"].start < memory["RESAMPLER"].stop <= ON_CHIP[target]
    if assembly:
        assert (memory["VERIFIER"].start % 512, memory["RESAMPLER"].start % 128) == (0, 0)

    header, *lines = (tmp_path / "test_clip.dat").read_text().splitlines()
    assert header == f"1651 1 {memory['RECORDING'].start:x} 1 {len(lines):x}"
    assert len(lines) <= len(memory["RECORDING"])


@pytest.mark.parametrize("target", BOARDS)
def test_the_project_and_the_makefile_build_the_same_files(store, tmp_path, target):
    store.export(tmp_path, speakers=["john"], target=target)
    project = (tmp_path / f"{target}.pjt").read_bytes()
    assert project.count(b"\n") == project.count(b"\r\n")
    sources = [name.replace("\\", "/") for name in re.findall(r'^Source="(.*)"', project.decode(), re.MULTILINE)]
    command = output_of("make", "-sn", "-C", tmp_path, "-f", f"{target}.mak").split()
    assert [word for word in command if (tmp_path / word).is_file()] == sources
    assert ("-mf" in command, b" -mf " in project) == (target == "c5416",) * 2


@pytest.mark.parametrize("image", IMAGES, ids=lambda image: image.path.stem)
def test_the_exported_assembly_is_the_one_simulated(binutils, store, demo, tmp_path, speaker_in, image):
    target = image.board.name
    store.enroll("john", demo / "enroll/john", recipe=image.variant.matchers[0], replace=True)
    store.export(tmp_path, speakers=["john"], target=target)
    memory, sources = ranges(tmp_path, target), [tmp_path / "vox54_core/kernels.asm"]
    plan = Plan.of(image.board, speaker_in(store, "john").system, {})
    assert [memory[name.upper()].start for name, _, _ in plan.weights] == [origin for _, origin, _ in plan.weights]

    near = 1 << 24, 2 << 24, 0x1000  # in place of those, since GNU's linker does not reach the far pages
    origins = {".vox54": memory["KERNELS"].start} | {
        f".{s.name}": at for s, at in zip(plan.weights, near, strict=False)
    }
    linked = read_program(link(image.board, sources, origins, "window", tmp_path / "out")).sections
    expected = [*image.program.sections, *plan.weights]
    assert sorted(section.words.tobytes() for section in linked) == sorted(s.words.tobytes() for s in expected)
    assert len(expected[0].words) <= len(memory["KERNELS"])


def test_a_neural_unit_lies_on_the_chip_with_room_for_a_take(guarded, tmp_path):
    guarded.export_unit(tmp_path, "front", target="c5416", recipe="neural")
    memory = ranges(tmp_path, "c5416")
    ram = {*range(0x80, 0x10000), *range(0x28000, 0x30000), *range(0x38000, 0x40000)}
    used = [address for part in memory.values() for address in part]
    assert (len(used), set(used) <= ram) == (len(set(used)), True)
    assert len(memory["RECORDING"]) > 1.5 * 12000

    sizes = []  # of the tables, which hold the weights only for the portable C
    for flags in ([], ["-DVOX54_ASSEMBLY"]):
        output_of(CC, *flags, f"-I{tmp_path}/vox54_core", "-c", tmp_path / "firmware.c", "-o", tmp_path / "firmware.o")
        sizes.append((tmp_path / "firmware.o").stat().st_size)
    assert sizes[1] < 64_000 < 250_000 < sizes[0]


def test_one_define_hands_every_call_to_the_assembly(store, tmp_path):
    store.export(tmp_path, target="c5416")
    flags = "-std=c89", "-pedantic-errors", "-Werror", "-DVOX54_ASSEMBLY", f"-I{tmp_path}/vox54_core", "-nostdlib", "-r"
    output_of(CC, *flags, tmp_path / "firmware.c", tmp_path / "vox54_core.c", "-o", tmp_path / "all.o")
    wanted = {f"_{name}" for name in re.findall(r"U (vox54\w+)", output_of("nm", tmp_path / "all.o"))}
    assert wanted == {name for name in Image(BOARDS["c5416"]).program.symbols if name.startswith("_vox54")}


def test_what_does_not_fit_is_refused_with_what_would(cli, store, demo, recipe_file, tmp_path):
    status, _, errors = cli("export", "-o", "door", "--target", "c5402")
    assert (status, (tmp_path / "door").exists()) == (2, False)
    assert "1 of these 2 speakers would fit: choose with --speaker; all of it fits --target c5416" in errors

    settings = {"deltas": True, "loudness": True}
    store.enroll("large", demo / "enroll/john", recipe=recipe_file('base = "vq-plain"', codebook_size=512, **settings))
    size = int(
        re.search(
            r"codebook_size = (\d+) would fit",
            cli("export", "-o", "door", "--target", "c5402", "--speaker", "large")[2],
        )[1]
    )
    fits = [
        vox54.profile(target="c5402", recipe=recipe_file('base = "vq-plain"', codebook_size=n, **settings)).fits
        for n in (size, size + 12)
    ]
    assert fits == [True, False]


def test_the_c5416_takes_as_many_speakers_as_the_profile_says(demo, tmp_path):
    store, most = vox54.Store(tmp_path / "voices.db"), vox54.profile().most_speakers
    for number in range(most + 1):
        store.enroll(f"{number:07}", demo / "enroll/john/1.ogg", sounds_like=[f"{n:07}" for n in range(number)])
    store.export(tmp_path, speakers=[f"{number:07}" for number in range(most)], target="c5416")
    memory = ranges(tmp_path, "c5416")
    assert (
        memory["DATA"].stop
        <= memory["VERIFIER"].start
        < memory["RECORDING"].start
        < memory["RECORDING"].stop
        == 0x10000
    )
    with pytest.raises(vox54.Vox54Error, match=f"{most} of these {most + 1} speakers would fit"):
        store.export(tmp_path, target="c5416")


def test_a_rate_above_the_codec_is_refused(recipe_file):
    with pytest.raises(vox54.Vox54Error, match="codec runs at up to 16000 Hz, and the recipe needs 22050 Hz"):
        vox54.profile(target="c5402", recipe=recipe_file('base = "vq-plain"', rate=22050, hop=220))


def test_exporting_again_keeps_edits_and_needs_the_target(cli, store, tmp_path):
    cli("export", "-o", "door", "--target", "c5416")
    for name in ("firmware.c", "c5416.pjt", "board_c5416.c", "c5416.cmd"):
        (tmp_path / "door" / name).write_text("mine")
    assert "add --target c5416" in cli("export", "-o", "door")[2]
    cli("export", "-o", "door", "--target", "c5416")
    assert sorted(path.name for path in tmp_path.glob("door/*.*") if path.read_text() == "mine") == [
        "board_c5416.c",
        "c5416.pjt",
        "firmware.c",
    ]


@pytest.mark.parametrize("target", BOARDS)
def test_profile_says_how_it_knows_each_figure(cli, recipe_file, target):
    found = json.loads(cli("profile", "--target", target, "--json")[1])
    assert found["fits"]
    assert found["cycles_per_frame"] == sum(stage["cycles"] for stage in found["stages"])
    assert {stage["basis"] for stage in found["stages"]} == {"simulated"}
    assert sum(stage["program_words"] for stage in found["stages"]) == len(
        Image(BOARDS[target]).program.sections[0].words
    )
    if target == "c5402":
        assert found["data_words"] + found["program_words"] + found["spare_words"] == 16384

    output = cli("profile", "--target", target, "--recipe", recipe_file('base = "vq-plain"', fft=1024))[1]
    assert "without the assembly: it needs fft = 512, not 1024" in output
    assert "simulated" not in output


def test_a_name_that_is_too_long_for_the_c5402_is_blamed(demo, tmp_path):
    store = vox54.Store(tmp_path / "voices.db")
    store.enroll("é" * 20, demo / "enroll/john")
    with pytest.raises(vox54.Vox54Error, match="9 words too large for the c5402; a name of 31 bytes would fit"):
        store.export(tmp_path, target="c5402")
