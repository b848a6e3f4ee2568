import re
import subprocess

import numpy as np
import pytest

import vox54
from tests.support.compiling import CC, make, output_of
from vox54.cli.common import STATUS
from vox54.core import native
from vox54.frontend.resampling import filter_struct

NAMES = [
    '*/ #error "\\',
    "??/",
    "%n$(x)`y`'; DROP TABLE speakers; --",
    "../../up",
    "李小龙" * 40,
    "\U0001f511" * 120,
    "<b>&",
]


@pytest.mark.parametrize(("name", "rate"), [("a", 12000), ("plain", 11025)])
def test_the_exported_program_gives_the_very_score_of_the_host(people, attempts, tmp_path, name, rate):
    people.export(tmp_path, speakers=[name])
    assert "1 of 1 speakers agree" in make(tmp_path, ["-O2", "-Werror"])
    verdicts = set()
    for samples in [np.zeros(9, np.int16), *(vox54.load(clip, to_rate=rate) for clip in attempts)]:
        samples.tofile(tmp_path / "clip.raw")
        host = people.verify(name, samples, rate=rate)
        output = output_of(tmp_path / "example", name, tmp_path / "clip.raw", statuses=[STATUS[host.verdict]])
        expected = [] if host.score is None else [host.score, host.threshold]
        assert [float(number) for number in re.findall(r"-?\d+\.\d+", output)] == expected
        verdicts.add(host.verdict)
    assert verdicts == {"accept", "reject", "no-speech"}


@pytest.mark.parametrize("codec_rate", [8000, 44100, 48000])
def test_an_export_resamples_from_the_codecs_rate(cli, store, demo, tmp_path, codec_rate):
    cli("export", "-o", ".", "--codec-rate", codec_rate)
    assert "2 of 2 speakers agree" in make(tmp_path)
    samples = vox54.load(clip := demo / "test/john/1.ogg", to_rate=codec_rate)
    samples.tofile(tmp_path / "clip.raw")
    verifier = store.verifier("john")
    verifier.listen(native.resample(filter_struct(codec_rate, 12000), samples))
    output = output_of(tmp_path / "example", "john", tmp_path / "clip.raw", statuses=(0, 1))
    assert f"score {verifier.result().score:.10f}" in output
    if codec_rate > 12000:
        assert verifier.result().score == pytest.approx(store.verify("john", clip).score, abs=0.1)


def test_a_program_that_leaves_no_room_for_a_slow_codec_does_not_build(store, tmp_path):
    store.export(tmp_path, codec_rate=8000)
    (tmp_path / "old.c").write_text('#include "vox54_tables.h"\n')
    done = subprocess.run(
        [CC, "-Ivox54_core", "-c", "old.c"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert "give vox54_resample room" in done.stderr


def test_a_codec_beyond_the_resampler_is_refused(cli, store, recipe_file):
    assert "from 8000 to 48000, not 96000" in cli("export", "-o", "out", "--codec-rate", 96000)[2]
    with pytest.raises(vox54.Vox54Error, match="too slow for a recipe at 22050 Hz"):
        vox54.profile(recipe=recipe_file('base = "vq-plain"', rate=22050, hop=220), codec_rate=8000)


def test_the_core_needs_no_library_and_has_no_mutable_global(store, tmp_path):
    store.export(tmp_path)
    objects = [source.with_suffix(".o") for source in tmp_path.glob("vox54_core/*.c")]
    flags = "CFLAGS=-O1 -ffreestanding -fno-stack-protector -fno-pic"
    output_of("make", "-s", "-C", tmp_path, flags, *(path.relative_to(tmp_path) for path in objects))
    symbols = re.findall(r" (\w) (\w+)$", output_of("nm", *objects), re.MULTILINE)
    assert {kind for kind, _ in symbols} <= set("TtUr")
    foreign = {name for kind, name in symbols if kind in "TU" and not name.startswith("vox54_")}
    assert foreign <= {"memcpy", "memmove"}  # a compiler may copy a struct with these


@pytest.mark.parametrize("array", ["twiddle_q13", "shared_words", "voice_offsets"])
def test_the_known_answer_test_notices_a_wrong_table(store, tmp_path, array):
    store.export(tmp_path)
    for header in tmp_path.glob("vox54_*.h"):
        table = rf"_{array}\[.*?\}}"
        header.write_text(re.sub(table, lambda m: m[0].replace(" -", " "), header.read_text(), flags=re.DOTALL))
    output_of("make", "-s", "-C", tmp_path, "CFLAGS=-O0", "vox54_known_answer")
    assert "0 of 2 speakers agree" in output_of(tmp_path / "vox54_known_answer", statuses=[1])


def test_any_name_stays_text(demo, tmp_path):
    store, folder = vox54.Store(tmp_path / "voices.db"), tmp_path / "a/b/export"
    for number, name in enumerate(NAMES):
        store.enroll(name, demo / "enroll/john", sounds_like=NAMES[:number])
    assert store.export(folder) == NAMES
    make(folder, ["-O0", "-Werror"])
    (tmp_path / "empty.raw").touch()
    for name in NAMES:
        assert output_of(folder / "example", name, tmp_path / "empty.raw", statuses=[3]) == "no-speech\n"
    assert [path.name for path in (tmp_path / "a").iterdir()] == ["b"]


def test_exporting_again_keeps_the_files_that_users_edit(store, tmp_path):
    store.export(tmp_path / "out")
    (tmp_path / "out/example.c").write_text("mine")
    store.export(tmp_path / "out", speakers=["john"])
    assert (tmp_path / "out/example.c").read_text() == "mine"
    assert "ljspeech" not in (tmp_path / "out/vox54_speakers.h").read_text()
    assert (tmp_path / "out/vox54_speakers.h").stat().st_mode & 0o777 == 0o600


def test_an_export_holds_one_recipe(people, tmp_path):
    with pytest.raises(vox54.Vox54Error, match="choose people with --speaker"):
        people.export(tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("target", [None, "c5416"])
def test_exporting_again_deletes_the_core_files_that_it_does_not_use_and_no_others(store, tmp_path, target):
    def names(folder):
        return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}

    store.export(tmp_path / "fresh", target=target)
    stale = ["speech.c", "mean.c", "rows.c", "tally.c", "neural.c", "lpc.c", "door.c", "model.c", "vox54_door.h"]
    stale += ["speech.inc", "rows.inc", "bridge.inc"] if target else []
    mine = {"vox54_core/mine.h", "vox54_core/notes.txt", "speech.c", "door.c"}
    (tmp_path / "used/vox54_core").mkdir(parents=True)
    for name in [*mine, *(f"vox54_core/{name}" for name in stale)]:
        (tmp_path / "used" / name).write_text("#error")

    store.export(tmp_path / "used", target=target)
    assert names(tmp_path / "used") == names(tmp_path / "fresh") | mine
    assert "2 of 2 speakers agree" in make(tmp_path / "used", ["-O0", "-Werror"])
