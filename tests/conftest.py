import os
import re
import shutil
from collections import Counter

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import vox54
from tests.support.memos import memoise
from tests.support.readers import link_real_people, write_demo_voices
from tools.assets.assemble import TOOLS, link
from tools.sets import ROOT, SHARED, SPEECH
from vox54.cli import run
from vox54.storage.database import transaction
from vox54.targets.c54x.boards import C5402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_unconfigure(config):
    """Ends the run by saying what was skipped."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and (skipped := reporter.stats.get("skipped")):
        reporter.write_line(f"{len(skipped)} tests were skipped:")
        for reason, count in Counter(report.longrepr[2] for report in skipped).most_common():
            reporter.write_line(f"{count:6} for want of {reason.removeprefix('Skipped: it needs ')}")
        reporter.write_line("`.ci/run` installs the tools on Debian and runs every test. It needs the corpora too.")


@pytest.fixture(scope="session", autouse=True)
def _memos():
    with pytest.MonkeyPatch.context() as patch:
        memoise(patch)
        yield


@pytest.fixture(scope="session")
def needs():
    """Skips a test whose data or tool is absent, except in CI."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"it needs {what}")

    return check


@pytest.fixture(scope="session")
def shared(needs):
    needs(SPEECH.is_dir(), "the speech corpora, in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def binutils(needs):
    needs(all(path.exists() for path in TOOLS.values()), "GNU binutils for the C54x: run `make binutils`")


@pytest.fixture
def assembled(binutils, tmp_path):
    """Links assembly, whose statements may be joined by slashes, into a file. Its first word is at 100h."""

    def assemble(text, board=C5402, origin=0x100):
        lines = [line.strip() for line in re.split(r"\n| / ", text)]
        body = [line if re.match(r"\S+:|\|\|", line) else f" {line}" for line in lines]
        source = tmp_path / "program.asm"
        source.write_text("\n".join([" .mmregs", " .global _main", ' .sect "code"', "_main:", *body, ""]))
        return link(board, [source], {"code": origin}, "_main", tmp_path / "program.out")

    return assemble


@pytest.fixture(scope="session")
def read(shared):
    return SPEECH / "read"


@pytest.fixture(scope="session")
def demo():
    return ROOT / "demo"


@pytest.fixture(scope="session")
def readers(tmp_path_factory):
    """The folder that tests/support/readers.py describes."""
    folder = tmp_path_factory.mktemp("readers")
    (link_real_people if SPEECH.is_dir() else write_demo_voices)(folder)
    return folder


@pytest.fixture(scope="session")
def attempts(readers):
    """A clip that `a` enrolled on, two new clips of each reader, and any of the corpora's in noisy rooms."""
    clips = [clip for person in sorted(readers.glob("test/*")) for clip in sorted(person.iterdir())[:2]]
    return [min((readers / "enroll/a").iterdir()), *clips, *sorted(SPEECH.glob("read/test-room/*/*"))[::40]]


@pytest.fixture(scope="session")
def people(readers, tmp_path_factory):
    """Three of the readers, with `a` also enrolled as `plain` under vq-plain. Tests must not change it."""
    store = vox54.Store(tmp_path_factory.mktemp("people") / "voices.db")
    for name in "abc":
        store.enroll(name, readers / "enroll" / name)
    store.enroll("plain", readers / "enroll/a", recipe="vq-plain")
    return store


@pytest.fixture(scope="session")
def speaker_in():
    def find(store, name):
        with transaction(store.path) as database:
            return database.speakers(name=name)[0]

    return find


@pytest.fixture(scope="session")
def _voices(demo, tmp_path_factory):
    store = vox54.Store(tmp_path_factory.mktemp("voices") / "voices.db")
    for name in ("john", "ljspeech"):
        store.enroll(name, demo / "enroll" / name)
    return store.path


@pytest.fixture
def store(_voices, tmp_path):
    """A private store of the two synthetic voices, where the command line looks by default."""
    return vox54.Store(shutil.copy(_voices, tmp_path / "voices.db"))


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        status = run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def recipe_file(tmp_path):
    def write(text="", **settings):
        path = tmp_path / "custom.toml"
        path.write_text(text + "".join(f"\n{key} = {str(value).lower()}" for key, value in settings.items()))
        return path

    return write


@pytest.fixture
def guarded(store, tmp_path):
    """John may open the lab, whose unit is `front`."""
    store.grant("john", 2)
    store.protect("lab", 2)
    store.issue_key("front", "lab", tmp_path / "front.key")
    return store


@pytest.fixture(scope="session")
def _counted(demo, tmp_path_factory):
    store = vox54.Store(tmp_path_factory.mktemp("counted") / "voices.db")
    store.enroll("john", demo / "counts", digits=True)
    store.enroll("ljspeech", demo / "enroll/ljspeech")
    store.protect("lab", 1)
    for name in ("john", "ljspeech"):
        store.grant(name, 1)
    return store.path


@pytest.fixture
def counted(_counted, tmp_path):
    """As `guarded`, but John has enrolled his digits, and ljspeech may open the lab too."""
    store = vox54.Store(shutil.copy(_counted, tmp_path / "voices.db"))
    store.issue_key("front", "lab", tmp_path / "front.key")
    return store


@pytest.fixture(scope="session")
def say(demo):
    """John's samples at 12 kHz, as he says some digits."""
    words = [vox54.load(demo / f"digits/{digit}.ogg", to_rate=12000) for digit in range(10)]
    return lambda digits: np.concatenate([*(words[int(digit)] for digit in digits), np.zeros(9000, np.int16)])


@pytest.fixture(scope="session")
def voices(demo):
    """John's, and a stranger's, at 12 kHz."""
    return [vox54.load(demo / "test" / name / "1.ogg", to_rate=12000) for name in ("john", "cori")]
