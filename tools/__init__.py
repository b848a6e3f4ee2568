"""What only maintainers run. Each program is a module: `python -m tools.figures.accuracy`."""
