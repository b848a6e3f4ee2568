import pytest

from vox54 import Vox54Error
from vox54.base.names import canonical, lookalike_key, new_name

HIDDEN = [
    "john ",
    " john",
    "john\u200b",
    "jo\u200dhn",
    "jo\u00adhn",
    "\ufeffjohn",
    "\u202ejohn",
    "john\u2066\u2069",
    "john\ufe0f",
    "john\u3164",
    "john\u2800",
    "john\u00a0",
    "john\u2028",
    "john\U000e0041",
]
REAL = [
    "Mary Ann",
    "Jos\u00e9",
    "O\u2019Brien",
    "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",  # Persian, with a non-joiner
    "\u0dc1\u0dca\u200d\u0dbb\u0dd3",  # Sinhala, with a joiner
    "\u0d30\u0d3e\u0d2e\u0d28\u0d4d\u200d",  # Malayalam, which can end in one
    "\u845b\U000e0100\u57ce\u3000\u592a\u90ce",  # Japanese, with a variation selector and a wide space
    "\U0001f3f3\ufe0f\u200d\U0001f308",
    "\u0418\u0432\u0430\u043d",
]


@pytest.mark.parametrize("name", HIDDEN)
def test_a_new_name_hides_nothing_but_a_stored_one_is_still_found(name):
    with pytest.raises(Vox54Error, match="use 'john'"):
        new_name(name)
    with pytest.raises(Vox54Error, match="looks like"):
        new_name("john", [name])
    assert canonical(name) == new_name(name, ["john", name]) == name


@pytest.mark.parametrize("name", ["Mary  Ann", "Mary\u00a0Ann", "Mary\u2009Ann", "\u200b", "\u200d", "\u3164", 7, None])
def test_odd_spaces_and_names_that_show_nothing_are_refused(name):
    with pytest.raises(Vox54Error):
        new_name(name)


def test_the_names_of_real_scripts_are_kept_as_they_are():
    assert [new_name(name, [other for other in REAL if other != name]) for name in REAL] == REAL


def test_letters_of_other_scripts_do_not_make_a_second_name():
    for name in "j\u043ehn", "j\u03bfhn", "\uff4aohn":
        with pytest.raises(Vox54Error, match="looks like 'john'"):
            new_name(name, ["mary", "john"])
    assert lookalike_key("\u0410\u041d\u041d\u0410") == lookalike_key("AHHA")
    assert len({lookalike_key(name) for name in ("john", "John", "j\u00f6hn", "jo hn", "john2")}) == 5


def test_a_name_that_composing_makes_too_long_to_look_up_is_refused():
    with pytest.raises(Vox54Error, match="1 to 120"):
        new_name("\u0958" * 100)
