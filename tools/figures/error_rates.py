"""Measures the error rates of every built-in recipe, and writes docs/results/error-rates.md and det.png."""

from pathlib import Path

from tools.figures import det
from tools.figures.corpora import trial_sizes
from tools.figures.every_recipe import all_enrolled, few_enrolled, fixed_point, wrong_words
from tools.figures.peer import peer
from tools.figures.precision import precision
from tools.figures.vq_in_depth import other_rooms, small_groups
from tools.pages import Page

PAGE = Page(
    Path(__file__).with_name("error-rates.md.jinja"),
    "make error-rates",
    [trial_sizes, precision, all_enrolled, peer, few_enrolled, wrong_words, fixed_point, small_groups, other_rooms],
    det.draw,
)

if __name__ == "__main__":
    PAGE.main()
