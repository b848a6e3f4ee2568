"""With TI's intrinsics, modelled here by their meanings, the core gives the same answers."""

from tests.support.compiling import make

MEANINGS = """
#define inline __inline__
static __inline__ int _ssub(int a, int b) { return a - b > 32767 ? 32767 : a - b < -32768 ? -32768 : a - b; }
static __inline__ int _lnorm(int a) { return a == 0 ? 0 : __builtin_clrsb(a); }
"""


def test_the_known_answers_hold(store, tmp_path):
    store.export(tmp_path)
    (tmp_path / "meanings.h").write_text(MEANINGS)
    assert "2 of 2 speakers agree" in make(tmp_path, ["-O1", "-Werror", "-D_TMS320C5XX", "-include", "meanings.h"])
