"""The names of people, resources and units: how one is looked up and shown, and which new ones are allowed."""

import re
import unicodedata
from collections.abc import Collection

from vox54.base.arguments import text_of
from vox54.base.errors import Vox54Error

MAX_NAME = 120  # characters; as UTF-8 they fit the 509 bytes of a C89 string

# Joiners, variation selectors and the tags of flags, which shape the character before them.
_SHAPING = "\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e007f\U000e0100-\U000e01ef"
# Unicode's default ignorable code points, with the annotation marks, all of which are drawn as nothing.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Arabic, the Indic scripts, Mongolian, Chinese and emoji need them. Latin, Greek and Cyrillic do not.
_NEEDED_SHAPING = re.compile(f"(?<=[^\\s\0-\u058f\u1e00-\u206f{_SHAPING}])[{_SHAPING}]+")
_UNPRINTABLE = re.compile(
    f"({_NEEDED_SHAPING.pattern})|{_INVISIBLE.pattern}|[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
)
_SPACES = re.compile("[\\s\u2800]+")  # the last is the blank of Braille
_WIDE_SPACE = "\u3000"  # parts a Chinese or Japanese name
_HOMOGLYPHS = str.maketrans(
    "\u0430\u0441\u0501\u0435\u04bb\u0456\u0458\u04cf\u043e\u0440\u051b\u0455\u051d\u0445\u0443"  # Cyrillic
    "\u0410\u0412\u0421\u0415\u041d\u0406\u04c0\u0408\u041a\u041c\u041e\u0420\u0405\u0422\u0425\u04ae"
    "\u03f3\u03bf\u03bd\u0391\u0392\u0395\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a7\u03a5\u0396"  # Greek
    "\u0251\u0261\u0585\u2010\u2012\u2013\u2212\u2018\u2019\u02bc"  # other letters, hyphens and apostrophes
    "\u06cc\u06a9",  # the Persian yeh and kaf
    "acdehijlopqswxyABCEHIIJKMOPSTXYjovABEHIKMNOPTXYZago----'''\u064a\u0643",
)


def canonical(name: str) -> str:
    """A name as it is looked up. Accents are composed, because systems differ in how they type them."""
    if (
        not text_of("a name", name).strip()
        or len(name) > MAX_NAME
        or any(unicodedata.category(c) in ("Cc", "Cs") for c in name)
    ):
        raise Vox54Error(f"a name needs 1 to {MAX_NAME} characters and no control codes, unlike {name[:MAX_NAME]!r}")
    return unicodedata.normalize("NFC", name)


def new_name(name: str, taken: Collection[str] = ()) -> str:
    """The name under which to store a person, resource or unit, beside the names that are `taken`.

    A name that is itself taken passes, whatever it holds, so that its owner can be replaced. Any other is refused if
    it looks like a taken one, or holds what a reader cannot see. None is tidied, so it is found again as it was given.
    """
    if (name := canonical(name)) in taken:
        return name
    key = lookalike_key(name)
    for other in taken:
        if lookalike_key(other) == key:
            raise Vox54Error(f"{name!a} looks like {other!a}, which exists; use that name, or one that looks different")
    visible = _SPACES.sub(" ", _INVISIBLE.sub("", name)).strip()
    if _NEEDED_SHAPING.sub("", name).replace(_WIDE_SPACE, " ") != visible:
        advice = f"; use {visible!r}" if visible else ""
        raise Vox54Error(f"the name {name!a} has an invisible character, or an odd or spare space{advice}")
    return canonical(name)  # composing can lengthen a name


def printable(text: str) -> str:
    """The text, with a backslash escape for each character that would steer a terminal or hide from a reader."""
    if text.isascii() and text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: found[1] or ascii(found[0])[1:-1], text)


def lookalike_key(name: str) -> str:
    """Text that is equal for names that a reader could not tell apart. Capitals and accents do tell names apart."""
    visible = unicodedata.normalize("NFKD", _INVISIBLE.sub("", name))
    return _SPACES.sub(" ", visible).strip().translate(_HOMOGLYPHS)
