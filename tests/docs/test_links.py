"""Whatever a page points to exists."""

import re
from pathlib import Path

import pytest

from tests.docs.pages import MANUAL, code_spans, pages, prose, repository_files, text_of
from tools.sets import ROOT

MARKDOWN = pages("*.md", *(f"{folder.name}/**/*.md" for folder in ROOT.glob("[!.]*/") if folder.name != "build"))
SOURCE_NAME = re.compile(r"\w+\.(c|h|py|asm|inc)")


@pytest.fixture(scope="module")
def files(needs):
    needs((ROOT / ".git").exists(), "a git checkout")
    return repository_files()


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link or picture, as a path and an anchor."""
    for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if not re.match(r"\w+:", target):
            path, _, anchor = target.partition("#")
            yield ((ROOT / page).parent / path).resolve() if path else ROOT / page, anchor


@pytest.mark.parametrize("page", MARKDOWN)
def test_links_anchors_and_pictures(page):
    broken = [
        (str(path), anchor)
        for path, anchor in links(page)
        if not (path.is_relative_to(ROOT) and path.exists()) or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert {ROOT / page for page in pages("docs/**/*.md")} <= {path for path, _ in links("README.md")}


@pytest.mark.parametrize("page", MARKDOWN)
def test_paths_in_backticks(page, files):
    """A path starts with one of the repository's folders. NAME in it is a placeholder."""
    folders = tuple({name.split("/")[0] + "/" for name in files if "/" in name})
    words = [word for span in code_spans(page) for word in span.split() if word.startswith(folders)]
    assert [word for word in words if not any(ROOT.glob(word.rstrip("/").replace("NAME", "*")))] == []


@pytest.mark.parametrize("page", MANUAL)
def test_source_files_named_without_a_folder(page, files):
    known = {Path(name).name.removesuffix(".jinja") for name in files}
    assert [span for span in code_spans(page) if SOURCE_NAME.fullmatch(span) and span not in known] == []


@pytest.mark.parametrize("page", MANUAL)
def test_make_targets(page):
    makefiles = text_of("Makefile") + text_of("host/vox54/targets/cortex_m/templates/Makefile.jinja")
    known = re.findall(r"^([\w-]+):", makefiles, re.MULTILINE)
    named = re.findall(r"(?:`|^)make (\w[\w-]*)(?=`| +#| [A-Z])", text_of(page), re.MULTILINE)
    assert set(named) - set(known) == set()
