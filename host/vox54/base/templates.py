"""Renders the Jinja templates of reports and of exported files."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape


class Templates:
    """The templates in the `templates` folders of some packages. Values are escaped in HTML, and nowhere else."""

    def __init__(self, *packages: str) -> None:
        self._environment = Environment(
            loader=ChoiceLoader([PackageLoader(package) for package in packages]),
            autoescape=select_autoescape(["html.jinja"]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )

    def render(self, name: str, /, **values: object) -> str:
        """The text of the file `name`, from the template `name`.jinja."""
        return self._environment.get_template(f"{name}.jinja").render(values)
