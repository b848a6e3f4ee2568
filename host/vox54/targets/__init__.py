"""Export to C, with one package for each family of chips."""
