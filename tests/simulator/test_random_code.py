from pathlib import Path

from compiling import build, output_of
from sets import ROOT


def test_no_program_upsets_the_simulator(tmp_path):
    sources = [Path(__file__).with_name("random_code.c"), ROOT / "simulator/c54x.c"]
    stops = output_of(build(tmp_path / "random", sources, f"-I{ROOT / 'simulator'}")).split()
    assert all(int(count) > 0 for count in stops)
