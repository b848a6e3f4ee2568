"""cffi's build hook has no pyproject.toml form; everything else is there."""

from setuptools import setup

setup(cffi_modules=["bindings/build.py:core", "bindings/build.py:simulator"])
