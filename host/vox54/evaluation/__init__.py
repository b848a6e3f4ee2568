"""Trials, error rates, reports, studies, and inspection of the front end's stages."""
