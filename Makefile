# Every target makes the environment that it needs, in .venv.
PYTHON ?= python3
BIN = $(CURDIR)/.venv/bin
CORE = $(wildcard dsp/*.c $(patsubst %,dsp/%/*.c,frontend kernels matchers prompt link))
NATIVE = pyproject.toml setup.py $(CORE) $(wildcard fixedpoint/*.h dsp/*/*.h dsp/c54x/simulator/*.[ch] bindings/*.[ch] bindings/*.py)
# glibc would hand each large array back to the system, and NumPy would then pay to map it again.
KEEP_FREED = MALLOC_TRIM_THRESHOLD_=500000000 MALLOC_MMAP_THRESHOLD_=32000000
WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Werror -O2 -Ifixedpoint -Idsp -Idsp/include -c -o /dev/null

demo: .venv/has-vox54
	rm -rf build/demo && mkdir -p build
	PATH="$(BIN):$$PATH" demo/run.sh build/demo

door: .venv/has-vox54
	rm -rf build/door && mkdir -p build
	PATH="$(BIN):$$PATH" demo/door.sh build/door

test: .venv/has-test
	"$(BIN)/python" -m compileall -q host tools tests/support # or PYTHONDONTWRITEBYTECODE would slow every command
	OPENBLAS_NUM_THREADS=1 $(KEEP_FREED) "$(BIN)/pytest" -n auto --dist worksteal

lint: .venv/has-lint
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/lint-imports" --no-cache --no-logo
	"$(BIN)/mypy"
	"$(BIN)/mypy" --platform win32 --cache-dir .mypy_cache/win32 host
	for file in $(CORE); do $(CC) -std=c89 -pedantic-errors $(WARNINGS) $$file || exit; done
	for file in bindings/*.c dsp/c54x/simulator/c54x.c; do $(CC) -std=c11 -pedantic-errors $(WARNINGS) $$file || exit; done

findings: .venv/has-vox54
	"$(BIN)/python" -m tools.figures.findings

error-rates: .venv/has-vox54
	"$(BIN)/python" -m tools.figures.error_rates

hard-sites: .venv/has-vox54
	"$(BIN)/python" -m tools.figures.hard_sites

digits: .venv/has-vox54
	"$(BIN)/python" -m tools.figures.digits

card: .venv/has-vox54
	"$(BIN)/python" -m tools.figures.neural

bench: .venv/has-bench
	"$(BIN)/python" -m tools.benchmarks $(PARTS)

everyday: .venv/has-vox54
	"$(BIN)/python" -m compileall -q host
	"$(BIN)/python" -m tools.benchmarks.everyday

link: .venv/has-vox54
	"$(BIN)/python" -m tools.benchmarks.link

c54x: .venv/has-vox54
	"$(BIN)/python" -m tools.figures.chip

arm: .venv/has-bench
	"$(BIN)/python" -m tools.benchmarks.arm

compatibility: .venv/has-vox54
	"$(BIN)/python" -m tools.figures.compatibility

background: .venv/has-vox54
	"$(BIN)/python" -m tools.training.backgrounds $(RECIPES)

margins: .venv/has-vox54
	"$(BIN)/python" -m tools.training.margins $(WORDS)

fusion: .venv/has-vox54
	"$(BIN)/python" -m tools.training.digits $(ARGS)

cohort: .venv/has-vox54
	"$(BIN)/python" -m tools.assets.make_cohort

neural: .venv/has-train
	"$(BIN)/python" -m tools.training.neural.command $(ARGS)

binutils: .venv/bin/tic54x-coff-as

images: binutils
	"$(BIN)/python" -m tools.assets.assemble

.venv/bin/tic54x-coff-as: tools/assets/build_binutils.sh | .venv/has-vox54
	tools/assets/build_binutils.sh .venv/bin

.venv/has-vox54: $(NATIVE)
	test -x "$(BIN)/pip" || $(PYTHON) -m venv .venv
	"$(BIN)/pip" install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | .venv/has-vox54
	"$(BIN)/pip" install --quiet --editable ".[$*]"
	touch $@

.PHONY: demo door test lint error-rates hard-sites findings digits card compatibility bench everyday link c54x arm background margins fusion cohort neural binutils images
