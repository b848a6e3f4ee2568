"""Finds the Markdown pages, and takes them apart."""

import re
import subprocess

from tools.sets import ROOT

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


def repository_files():
    """The files that git tracks or would track, from the root."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split("\0")
    return [name for name in names if (ROOT / name).is_file()]


def pages(*patterns):
    """The pages that match, from the root."""
    return [path.relative_to(ROOT).as_posix() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [body for found, body in FENCED.findall(text_of(page)) if found == language]


def prose(page):
    return FENCED.sub("", text_of(page))


def code_spans(page):
    return re.findall(r"`([^`]+)`", prose(page))


MANUAL = pages("README.md", "demo/README.md", "docs/**/*.md")
