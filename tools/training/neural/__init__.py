"""Trains the network of the `neural` recipe. docs/neural.md gives the method."""
