"""Rendering the templates. Whatever comes from the bank's files is escaped."""

from base64 import b64encode
from datetime import date
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from churnwatch.wording import count, plain_name


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        count=count,
        day=long_date,
        plain=plain_name,
        whole=lambda number: f"{round(number):,}",
        share=lambda share: "–" if share is None else f"{share:.1%}",
        figure=lambda number, places=3: "–" if number is None else f"{number:.{places}f}",
        sentence=lambda text: text[:1].upper() + text[1:],
        embedded=lambda png: f"data:image/png;base64,{b64encode(png).decode()}",
    )
    return environment
