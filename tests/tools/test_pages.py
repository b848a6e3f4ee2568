"""The page writer, and that each committed page of docs/results/ has the prose of its template."""

import re

import pytest
from jinja2 import UndefinedError, nodes

from tools import pages
from tools.sets import ROOT
from tools.tables import Table

TEMPLATES = {path.stem: path for path in ROOT.glob("tools/**/*.md.jinja")}
TABLE, WORD = r"\|.*\|(?:\n\|.*\|)+", r"[^\s|]+"


def first_difference(template, page):
    """The first paragraph of the page that the template cannot have given, or None."""
    expected, found = pages.source_of(template).split("\n\n"), page.split("\n\n")
    for source, paragraph in zip(expected, found, strict=False):
        [output] = pages.JINJA.parse(source).body
        filling = TABLE if re.fullmatch(r"\{\{[^{}]*\}\}\n?", source) else WORD
        filling = r"[^`]+" if "{{ command }}" in source else filling
        pattern = "".join(re.escape(n.data) if isinstance(n, nodes.TemplateData) else filling for n in output.nodes)
        if not re.fullmatch(pattern, paragraph):
            return paragraph
    return None if len(expected) == len(found) else "the number of paragraphs"


@pytest.mark.parametrize("page", sorted(pages.RESULTS.glob("*.md")), ids=lambda page: page.name)
def test_a_committed_page_has_the_prose_of_its_template(page):
    """If this fails, edit the template and not the page. The tool's `--reuse` then saves measuring again."""
    assert first_difference(TEMPLATES[page.name], page.read_text(encoding="utf-8")) is None


def test_the_picture_is_small():
    assert (pages.RESULTS / "det.png").stat().st_size < 80_000


@pytest.fixture
def measured():
    return []


@pytest.fixture
def page(measured, tmp_path, monkeypatch):
    for name, folder in {"ROOT": tmp_path, "RESULTS": tmp_path / "results", "KEPT": tmp_path / "kept"}.items():
        monkeypatch.setattr(pages, name, folder)
    template = tmp_path / "toy.md.jinja"
    template.write_text("# Toy\n\nThere are {{ clips | thousands }} clips.\n\n{{ rates }}\n")

    def clips():
        measured.append("clips")
        return {"clips": 1234}

    def rates():
        measured.append("rates")
        return {"rates": Table.of(["Recipe", "Rate"], [["vq", 3.6]])}

    return pages.Page(template, "make toy", [clips, rates])


def status_of(page, *arguments):
    with pytest.raises(SystemExit) as ended:
        page.main(arguments)
    return ended.value.code


def test_a_page_is_its_template_filled_in(page):
    assert status_of(page) == 0
    assert page.path.read_text() == (
        "# Toy\n\n*Written by `make toy`. To change the prose, edit `toy.md.jinja`.*\n\n"
        "There are 1,234 clips.\n\n| Recipe | Rate |\n| --- | --- |\n| vq | 3.6 |\n"
    )


def test_named_parts_print_and_write_no_page(page, measured, capsys):
    assert status_of(page, "rates") == 0
    assert "| vq | 3.6 |" in capsys.readouterr().out
    assert status_of(page, "no-such-part") == 2
    assert measured == ["rates"]
    assert not page.path.exists()


def test_only_reuse_skips_what_was_measured(page, measured):
    status_of(page, "rates")
    status_of(page, "--reuse")
    assert measured == ["rates", "clips"]
    assert "| vq | 3.6 |" in page.path.read_text()
    status_of(page)
    assert measured[2:] == ["clips", "rates"]


def test_a_missing_figure_writes_no_page(page):
    with pytest.raises(UndefinedError):
        page.write({"clips": 1})
    assert not page.path.exists()


@pytest.mark.parametrize(
    ("old", "new"),
    [("1,234", "about 1,234"), ("There are", "We have"), ("3.6 |\n", "3.6 |\n\nAnd more.\n"), ("# Toy", "# T")],
)
def test_an_edit_to_the_page_or_the_template_is_noticed(page, old, new):
    status_of(page)
    text = page.path.read_text()
    assert first_difference(page.template, text) is None
    assert first_difference(page.template, text.replace(old, new))
    page.template.write_text(page.template.read_text().replace(" clips.", " trials."))
    assert first_difference(page.template, text)
