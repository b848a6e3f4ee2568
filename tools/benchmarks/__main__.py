"""Times vox54 beside the peers in one run, and prints the tables of docs/speed.md; or only the parts that are named."""

import sys
import tempfile
from pathlib import Path

from threadpoolctl import threadpool_info

from tools.benchmarks import arrays, interfaces, matchers, scale
from tools.benchmarks.racing import peers
from tools.sets import SPEECH

PARTS = {"scale": scale.main, "arrays": arrays.main, "matchers": matchers.main, "interfaces": interfaces.main}

if __name__ == "__main__":
    clips = [clip for part in ("test-15s", "enroll") for clip in sorted((SPEECH / "read" / part).glob("*/*"))]
    speech = peers.load(clips[:250])
    for name in sys.argv[1:] or PARTS:
        if name != "scale":
            peers.use_one_core()
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](speech, Path(scratch))
    print("\nBLAS kernels:", *(pool["architecture"] for pool in threadpool_info() if "architecture" in pool))
