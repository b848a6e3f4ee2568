"""The docs' examples run."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import vox54
from tests.support.compiling import CC, output_of
from tools.sets import ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def clone(demo, tmp_path, monkeypatch):
    shutil.copytree(demo, tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")


def test_the_python_page(clone, capsys):
    exec("\n".join(blocks("docs/python.md", "python")), {})
    assert capsys.readouterr().out.splitlines()[1:3] == ["None", "accept"]


def test_the_readme_and_the_export_page(clone):
    script = blocks("README.md", "sh")[1] + blocks("docs/export.md", "sh")[0]
    done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True)
    score = vox54.Store().verify("john", "demo/test/john/1.ogg").score
    assert done.stdout.splitlines()[-1].startswith(f"accept: score {score}")

    codec = (
        "#include <stdio.h>\nstatic short read_codec(void) { short x = 0; return fread(&x, 2, 1, stdin) ? x : 0; }\n"
    )
    Path("door/board.c").write_text(
        codec + blocks("docs/export.md", "c")[0] + "int main(void) { return is_speaker(0); }"
    )
    output_of(CC, "-Idoor/vox54_core", "door/board.c", *Path("door/vox54_core").glob("*.o"), "-o", "board")
    assert subprocess.run(["./board"], input=Path("clip.raw").read_bytes(), check=False).returncode == 1
    assert subprocess.run(["./board"], input=b"", check=False).returncode == 0


def test_the_board_and_simulator_pages(clone):
    vox54.Store().enroll("john", "demo/enroll/john")
    script = "".join([*blocks("docs/simulator.md", "sh"), *blocks("docs/board.md", "sh")])
    done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=False)
    score = vox54.Store().verify("john", "door/test_clip.dat").score
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, f"reject: score {score:.10f}")


def test_the_access_page(clone):
    vox54.Store().enroll("john", "demo/enroll/john")
    done = subprocess.run(["sh", "-ec", blocks("docs/access.md", "sh")[0]], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[2] == "granted"


def test_the_studies_page(clone):
    done = subprocess.run(["sh", "-ec", blocks("docs/studies.md", "sh")[0]], capture_output=True, text=True, check=True)
    assert done.stdout.count("In percent") == 3
    assert Path("clips/study.html").is_file()


def test_the_recipes_page(clone):
    for recipe in blocks("docs/recipes.md", "toml"):
        Path("mine.toml").write_text(recipe)
        assert vox54.check("demo/test/john/1.ogg", recipe="mine.toml").mismatches == 0


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), page
