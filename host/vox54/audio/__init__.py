"""Samples from files, pipes and microphones, and their augmentation for training."""
