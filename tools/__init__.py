"""What only maintainers run. Each program is a module, such as `python -m tools.figures.error_rates`."""
