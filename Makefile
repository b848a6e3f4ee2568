# Every target makes the environment that it needs, in .venv.
PYTHON ?= python3
BIN = $(CURDIR)/.venv/bin
NATIVE = pyproject.toml setup.py $(wildcard fixedpoint/*.h dsp/*.[ch] dsp/link/*.[ch] bindings/*.[ch] bindings/*.py simulator/*.[ch])
WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Werror -O2 -Ifixedpoint -Idsp -c -o /dev/null

demo: .venv/has-vox54
	rm -rf build/demo && mkdir -p build
	PATH="$(BIN):$$PATH" demo/run.sh build/demo

door: .venv/has-vox54
	rm -rf build/door && mkdir -p build
	PATH="$(BIN):$$PATH" demo/door.sh build/door

test: .venv/has-test
	OPENBLAS_NUM_THREADS=1 "$(BIN)/pytest" -n auto --dist worksteal

lint: .venv/has-lint
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/mypy" --platform win32 --cache-dir .mypy_cache/win32 host
	for file in dsp/*.c dsp/link/*.c; do $(CC) -std=c89 -pedantic-errors $(WARNINGS) $$file || exit; done
	for file in bindings/*.c simulator/c54x.c; do $(CC) -std=c11 -pedantic-errors $(WARNINGS) $$file || exit; done

recipes: .venv/has-vox54
	"$(BIN)/python" tools/recipes.py

claims: .venv/has-vox54
	"$(BIN)/python" tools/claims.py

accuracy: .venv/has-vox54
	"$(BIN)/python" tools/accuracy.py

card: .venv/has-vox54
	"$(BIN)/python" tools/neural_card.py

bench: .venv/has-bench
	"$(BIN)/python" tools/bench.py $(PARTS)

link: .venv/has-vox54
	"$(BIN)/python" tools/link_figures.py

c54x: .venv/has-vox54
	"$(BIN)/python" tools/c54x_figures.py

background: .venv/has-vox54
	"$(BIN)/python" tools/train_background.py $(RECIPES)

neural: .venv/has-train
	"$(BIN)/python" tools/train_neural.py $(ARGS)

binutils: .venv/bin/tic54x-coff-as

images: binutils
	"$(BIN)/python" tools/assemble.py

.venv/bin/tic54x-coff-as: tools/build_binutils.sh | .venv/has-vox54
	tools/build_binutils.sh .venv/bin

.venv/has-vox54: $(NATIVE)
	test -x "$(BIN)/pip" || $(PYTHON) -m venv .venv
	"$(BIN)/pip" install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | .venv/has-vox54
	"$(BIN)/pip" install --quiet --editable ".[$*]"
	touch $@

.PHONY: demo door test lint recipes claims accuracy card bench link c54x background neural binutils images
