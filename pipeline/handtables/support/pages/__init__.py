"""HTML from the Jinja templates in a package's folder `pages`. Every value is escaped.

The files beside this one are for every page: the theme, and the code that draws tiles and cards.
"""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined


@cache
def _loader(package: str) -> ChoiceLoader:
    return ChoiceLoader([PackageLoader(own, "pages") for own in (package, "handtables.support")])


@cache
def pages_of(package: str) -> Environment:
    return Environment(
        loader=_loader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def joined(package: str, *names: str) -> str:
    """Scripts or style sheets as one text. They are no templates."""
    return "".join(_loader(package).get_source(pages_of(package), name)[0] for name in names)
