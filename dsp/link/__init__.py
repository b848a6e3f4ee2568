"""The C of a door unit, which ships in the package for `vox54 export`."""
