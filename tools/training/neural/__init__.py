"""Trains the network of the `neural` recipe. docs/design/algorithms.md gives the method."""
