"""The report's templates. They escape all that is not `Markup`."""

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

_TEMPLATES = Environment(
    loader=PackageLoader("nbviz.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "allow_nan": False}


def template(name: str) -> Template:
    return _TEMPLATES.get_template(name)
