"""A system joins a recipe to its matcher and its background. Models are trained and scored within one."""
