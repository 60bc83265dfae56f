"""Where scores go besides the workspace."""

from pydantic import Field

from churnwatch.settings.section import Section


class OutputSettings(Section):
    table: str | None = Field(None, pattern=r"^(\w{1,63}\.)?\w{1,63}$")
