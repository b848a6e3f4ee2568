"""Trains the network of the `neural` recipe. docs/results/neural.md gives the method."""
