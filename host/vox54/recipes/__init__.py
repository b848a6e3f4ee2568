"""Recipes, which are settings, and the recipes and backgrounds that ship with vox54."""
