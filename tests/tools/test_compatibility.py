"""The comparison with a release can fail: here both sides are this checkout, and one of them is then altered."""

import shutil

import pytest

from tools.figures import documented_use
from tools.figures.compatibility import compare, passes, write_job


@pytest.fixture(scope="module")
def original(readers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compatibility") / "original"
    write_job(folder, "vq", False, readers / "enroll", readers / "test")
    for command in ("enrol", "use"):
        documented_use.main(command, folder)
    return folder


@pytest.fixture
def copy(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def alter(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def test_one_changed_verdict_and_one_changed_word_are_counted_but_a_comment_is_not(original, copy):
    alter(copy / "as-stored/vox54_tables.h", "The recipe", "Another recipe")
    same = compare(original, copy)
    assert (same.verdicts, same.verdicts_differing, same.score_change, same.words_differing) == (12, 0, 0, 0)
    assert same.words > 128 * 38  # the values in the codebook

    alter(copy / "results.json", '"accept"', '"reject"')
    alter(copy / "as-stored/vox54_tables.h", "12000L", "12001L")
    different = compare(original, copy)
    assert (different.verdicts_differing, different.words_differing) == (1, 1)


def test_a_core_that_scores_otherwise_fails_the_known_answer(copy):
    assert passes(copy / "as-stored")
    alter(copy / "changed/vox54_core/vq.c", "place == 0 ? 2 : 1", "place == 0 ? 3 : 1")
    assert not passes(copy / "changed")
