"""Measures error rates and costs on the chip, and writes the pages of docs/results/."""
