"""The reference names all that is public, and the pages rest only on what their readers have."""

import re

import click
import pytest

import vox54
from tests.docs.pages import MANUAL, code_spans, pages, text_of
from tools.sets import ROOT
from vox54.cli import cli
from vox54.recipes.files import BUILT_IN
from vox54.systems.recipes import known_settings


def commands(group=cli, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def missing(names, text):
    return [name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=dict(commands()))
def test_the_reference_has_each_command_with_its_options(name, command):
    page = "docs/reference/commands.md"
    usages = [span for span in code_spans(page) if f"{span} ".startswith(f"{name} ")]
    assert usages
    common = text_of(page).split("\n## ")[0]
    options = [option for parameter in command.params for option in parameter.opts if option.startswith("-")]
    assert missing(options, " ".join([common, *usages])) == []


def test_the_reference_has_every_python_name():
    methods = [name for name in dir(vox54.Store) if not name.startswith("_")]
    assert missing([*vox54.__all__, *methods], text_of("docs/reference/python.md")) == []


def test_the_reference_has_every_recipe_and_setting():
    assert {*BUILT_IN, *known_settings()} - set(code_spans("docs/reference/recipes.md")) == set()


def test_the_architecture_has_every_package():
    packages = {path.parent.name for path in ROOT.glob("host/vox54/*/__init__.py")}
    assert packages - set(code_spans("docs/design/architecture.md")) == set()


def test_each_headline_figure_stands_in_the_results():
    section = text_of("README.md").split("\n## Figures\n")[1].split("\n## ")[0]
    cells = [cell for line in section.splitlines() if line.startswith("|") for cell in line.split("|")[2:]]
    figures = [figure for cell in cells for figure in re.findall(r"\d+(?:\.\d+)?(?: / [\d.]+)?", cell)]
    results = "\n".join(map(text_of, pages("docs/results/*.md")))
    assert figures
    assert [figure for figure in figures if not re.search(rf"(?<![\d.]){re.escape(figure)}(?!\.?\d)", results)] == []


def test_no_page_for_users_cites_the_maintainers_corpora():
    assert [page for page in MANUAL if "../shared" in text_of(page)] == ["docs/design/architecture.md"]
