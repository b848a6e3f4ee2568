"""The register of matchers. The C side of it is VOX54_MATCHERS, in dsp/vox54_limits.h."""

from vox54.matchers.base import Matcher
from vox54.matchers.chmm import Chmm
from vox54.matchers.dtw import Dtw
from vox54.matchers.gamma import Gamma
from vox54.matchers.gmm import Gmm
from vox54.matchers.hybrid_nn import HybridNn
from vox54.matchers.neural import Neural
from vox54.matchers.vq import Vq
from vox54.matchers.vq_plain import VqPlain

MATCHERS: dict[str, type[Matcher]] = {
    "vq": Vq,
    "vq-plain": VqPlain,
    "gmm": Gmm,
    "gamma": Gamma,
    "chmm": Chmm,
    "dtw": Dtw,
    "hybrid-nn": HybridNn,
    "neural": Neural,
}
