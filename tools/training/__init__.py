"""Trains the backgrounds and the network that ship with vox54."""
