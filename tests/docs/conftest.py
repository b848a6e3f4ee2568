import os
import shutil
import sys
from pathlib import Path

import pytest


@pytest.fixture
def clone(demo, tmp_path, monkeypatch):
    """What a reader starts from: a folder with the demo voices, and vox54 on the PATH."""
    shutil.copytree(demo, tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for inherited in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS"):  # under `make test`, they would change what make prints
        monkeypatch.delenv(inherited, raising=False)
