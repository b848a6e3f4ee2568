"""The exported firmware, with a PC in the board's place."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import vox54
from tests.support.compiling import SANITIZED, build, output_of
from vox54.cli.common import STATUS
from vox54.core import native
from vox54.frontend.resampling import filter_struct

CODECS = [("c5402", "a", 16000), ("c5416", "a", 12000), ("c5402", "plain", 16000), ("c5416", "plain", 12000)]


def built(folder, target, flags=SANITIZED):
    output_of("make", "-s", "-C", folder, "-f", f"{target}.mak", "firmware", "CFLAGS=" + " ".join(flags))

    def firmware(*arguments, samples=()):
        codec = np.asarray(samples, "<i2").tobytes()
        done = subprocess.run(
            [folder / "firmware", *map(str, arguments)], input=codec, capture_output=True, check=False
        )
        assert done.stderr == b""
        return done.returncode, done.stdout.decode().splitlines()

    return firmware


def as_printed(result, live=False):
    line = result.verdict if result.score is None else f"{result.verdict}: score {result.score:.10f}"
    return STATUS[result.verdict], ["ready", "listening", line, *["unlocked"] * (live and bool(result))]


@pytest.mark.parametrize(("target", "name", "codec_rate"), CODECS)
def test_it_verifies_from_the_codec_until_there_is_ample_speech(people, attempts, tmp_path, target, name, codec_rate):
    people.export(tmp_path, speakers=[name], target=target)
    firmware, verdicts = built(tmp_path, target), set()
    chunk = int(re.search(r"VOX54_CHUNK (\d+)", (tmp_path / "vox54_target.h").read_text())[1])
    clips = attempts[::2]
    for samples in [np.zeros(11 * codec_rate, np.int16), *(vox54.load(clip, to_rate=codec_rate) for clip in clips)]:
        verifier, heard = people.verifier(name), 0
        resampling_filter = filter_struct(codec_rate, verifier.rate)
        for end in range(chunk, len(samples) + chunk, chunk):
            if verifier.heard_enough or not samples.any():
                break
            made = native.resample(resampling_filter, samples[:end])
            verifier.listen(made[heard:])
            heard = len(made)
        assert firmware("verify", 0, codec_rate, samples=samples) == as_printed(verifier.result(), live=True)
        verdicts.add(verifier.result().verdict)
    assert verdicts == set(STATUS) - {"error"}
    assert firmware("replay", 0, tmp_path / "test_clip.dat") == as_printed(
        people.verify(name, tmp_path / "test_clip.dat")
    )


def test_people_enrol_through_the_board_and_it_gives_the_score_of_the_pc(cli, readers, tmp_path):
    assert cli("export", "-o", "door", "--target", "c5402", "--recorder")[0] == 0
    recorder = built(tmp_path / "door", "c5402")
    (tmp_path / "takes").mkdir()
    for number, speech in enumerate(np.array_split(vox54.load(readers / "enroll/a", to_rate=16000), 12)):
        assert recorder("record", f"takes/{number}.dat", 16000, samples=speech)[1][-1] == "recorded"
    recorder("record", "attempt.dat", 16000, samples=vox54.load(readers / "test/a", to_rate=16000)[16000:])
    assert recorder("replay", 0, "attempt.dat") == (2, ["ready", "listening", "bad-request"])

    assert cli("enroll", "ada", "takes")[0] == cli("export", "-o", "door", "--target", "c5402")[0] == 0
    on_pc = vox54.Store().verify("ada", "attempt.dat", rate=16000)  # the take's own rate wins
    assert on_pc.verdict == "accept"
    assert built(tmp_path / "door", "c5402")("replay", 0, "attempt.dat") == as_printed(on_pc)


def test_it_denies_when_anything_is_wrong(store, demo, tmp_path):
    store.export(tmp_path, target="c5416")
    firmware, john = built(tmp_path, "c5416", ["-O1"]), vox54.load(demo / "test/john/1.ogg", to_rate=12000)
    assert [firmware("verify", index, 12000, samples=john)[0] for index in (0, 1, 2, -1)] == [0, 1, 2, 2]
    assert firmware("verify", 0, 24000, samples=john) == (2, ["wrong-rate"])

    clip = tmp_path / "test_clip.dat"
    clip.write_text(clip.read_text().replace(f"0x{12000:04X}", f"0x{11025:04X}", 1))
    assert firmware("replay", 0, clip) == (2, ["ready", "listening", "wrong-rate"])

    tables = tmp_path / "vox54_tables.h"
    tables.write_text(tables.read_text().replace("5793", "5792"))
    assert built(tmp_path, "c5416", ["-O1"])("verify", 0, 12000, samples=john) == (2, ["wrong-answer"])


def test_it_opens_only_for_a_live_voice_and_five_failures_lock_it_out(store, voices, tmp_path):
    store.export(tmp_path, speakers=["john"], target="c5416")
    sources = [Path(__file__).with_name("mock_board.c"), tmp_path / "firmware.c", tmp_path / "vox54_core.c"]
    board = build(tmp_path / "mock", sources, f"-iquote{tmp_path}", f"-iquote{tmp_path}/vox54_core")
    john, stranger, silence = (tmp_path / f"{name}.raw" for name in ("john", "stranger", "silence"))
    for path, samples in zip((john, stranger, silence), (*voices, np.zeros(9, np.int16)), strict=True):
        samples.tofile(path)

    assert output_of(board, stranger, silence, john, f"+{john}", "replay") == "1 no no 2 yes 0 unlock yes "
    tries = *[stranger] * 3, "reset", *[stranger] * 2, john
    assert output_of(board, *tries) == "1 no 2 no 3 no 4 no 5 no locked 900s 0 1 yes 0 unlock "
