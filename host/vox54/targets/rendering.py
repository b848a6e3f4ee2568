"""The templates of exported files."""

from vox54.base.templates import Templates

render = Templates("vox54.targets", "vox54.targets.c54x").render
