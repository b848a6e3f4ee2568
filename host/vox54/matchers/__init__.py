"""The matchers, one file each. The register in C, dsp/matchers/register.h, says which there are."""

from importlib import import_module

from vox54.base.arguments import require_choice
from vox54.core.native import MATCHER_IDS
from vox54.matchers.base import Matcher

NAMES = tuple(MATCHER_IDS)


def matcher_named(name: str) -> type[Matcher]:
    """The class of a matcher. That of "vq-plain", for example, is `VqPlain` in vq_plain.py."""
    require_choice("matcher", name, NAMES)
    return getattr(import_module(f"{__name__}.{name.replace('-', '_')}"), name.title().replace("-", ""))
