from pathlib import Path

from tests.support.compiling import build, output_of
from tools.sets import ROOT


def test_no_program_upsets_the_simulator(tmp_path):
    sources = [Path(__file__).with_name("random_code.c"), ROOT / "dsp/c54x/simulator/c54x.c"]
    stops = output_of(build(tmp_path / "random", sources, f"-I{ROOT / 'dsp/c54x/simulator'}")).split()
    assert all(int(count) > 0 for count in stops)
