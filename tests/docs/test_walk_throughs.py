"""Every command in the README's walk-through and in the guide runs, and prints what the page shows.

In a `console` block a command follows `$ `, and may end in `# exits with N`. A line of `...` stands for any lines.
A `python` block is run, and a `c` block is saved under the name in its first comment.
"""

import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from tests.docs.pages import FENCED, pages, text_of
from vox54.targets.cortex_m.profiling import TOOLS

GUIDE = pages("docs/guide/*.md")
SHOWN_ADDRESS = "127.0.0.1:5454"
SCORE = re.compile(r"-?\d+\.\d{3,}")
SCORE_TOLERANCE = 0.05  # training is in floating point, and decoders differ in their last bit
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:+]+")


def steps(page):
    """Each command, with its exit status and the lines that the page shows."""
    for language, block in FENCED.findall(text_of(page)):
        if language == "python":
            yield f"python - <<'END'\n{block}END\n", 0, ["..."]
        if language == "c":
            yield f"cat > {block.split()[1]} <<'END'\n{block}END\n", 0, []
        if language != "console":
            continue
        before, *found = re.split(r"^\$ ", block, flags=re.MULTILINE)
        assert not before, f"{page} shows output with no command"
        for line, *shown in map(str.splitlines, found):
            command, _, status = line.partition("  # exits with ")
            yield command, int(status or 0), shown


def same_line(shown, printed):
    shown, printed = (" ".join(TIME.sub("TIME", line).split()) for line in (shown, printed))
    return SCORE.split(shown) == SCORE.split(printed) and all(
        abs(float(one) - float(other)) <= SCORE_TOLERANCE
        for one, other in zip(SCORE.findall(shown), SCORE.findall(printed), strict=True)
    )


def same_output(shown, printed):
    if not shown:
        return not printed
    if shown[0] == "...":
        return any(same_output(shown[1:], printed[skipped:]) for skipped in range(len(printed) + 1))
    return bool(printed) and same_line(shown[0], printed[0]) and same_output(shown[1:], printed[1:])


@contextmanager
def serving(command):
    """Runs a server on a free loopback port. Yields its first line and its address."""
    on_free_port = command.removesuffix("&").replace(SHOWN_ADDRESS, "127.0.0.1:0")
    with subprocess.Popen(f"exec {on_free_port}", shell=True, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = server.stdout.readline().rstrip()
            yield line, re.search(r"127\.0\.0\.1:\d+", line)[0]
        finally:
            server.terminate()
    assert server.returncode == 0


@pytest.mark.parametrize("page", ["README.md", *GUIDE])
def test_a_page_does_what_it_shows(page, clone, needs):
    needs("cortex-m" not in page or all(map(shutil.which, TOOLS)), "gcc-arm-none-eabi and qemu-system-arm")
    assert list(steps(page))
    address = None
    with ExitStack() as servers:
        for command, status, shown in steps(page):
            if re.match(r"vox54 (serve|unit) ", command):
                assert SHOWN_ADDRESS in command, "it must name the address, so that the test can give it a free port"
            if command.endswith("&"):
                output, address = servers.enter_context(serving(command))
            else:
                assert address or SHOWN_ADDRESS not in command, "no server has been started"
                actual = command.replace(SHOWN_ADDRESS, str(address))
                done = subprocess.run(actual, shell=True, capture_output=True, text=True, check=False, timeout=300)
                output = done.stdout + done.stderr
                assert done.returncode == status, f"$ {command}\n{output}"
            printed = (output.replace(address, SHOWN_ADDRESS) if address else output).splitlines()
            assert same_output(shown, printed), f"$ {command}\n{output}"


@pytest.mark.parametrize("page", GUIDE)
def test_the_guide_has_no_block_that_is_not_run(page):
    assert {language for language, _ in FENCED.findall(text_of(page))} <= {"console", "python", "c"}


def test_the_readme_leaves_out_only_its_installation():
    assert [language for language, _ in FENCED.findall(text_of("README.md")) if language != "console"] == ["sh"]


@pytest.mark.parametrize(
    ("shown", "printed", "same"),
    [
        (["accept: score 10.383"], ["accept: score 10.384"], True),
        (["accept: score 10.383"], ["accept: score 11.383"], False),
        (["accept: score 10.383"], ["reject: score 10.383"], False),
        (["8 s needed"], ["9 s needed"], False),
        (["a", "...", "d"], ["a", "b", "c", "d"], True),
        (["a", "...", "d"], ["a", "b"], False),
        (["a"], ["a", "b"], False),
    ],
)
def test_only_small_differences_are_allowed(shown, printed, same):
    assert same_output(shown, printed) == same
