"""Telling a query's `:name` parameters from colons in its strings, quoted names and comments."""

import re

_QUOTED_OR_COMMENT = re.compile(
    r"""
    (?<!\w)[eE]'(?:[^'\\]|\\.|'')*' | '[^']*' | "[^"]*" | `[^`]*`
    | (?<![\w$])(\$(?:[^\W\d]\w*)?\$).*?\1
    | --[^\n]* | /\*.*?\*/
    """,
    re.VERBOSE | re.DOTALL,
)
_AS_OF = re.compile(r"(?<![:\w\\]):as_of\b")
_AS_OF_BEFORE_CAST = re.compile(rf"{_AS_OF.pattern}(?=::)")


def escape_query(query: str) -> str:
    r"""Return `query` as SQLAlchemy's `text` needs it, which takes any `:name` for a parameter but `:name::`.

    >>> print(escape_query("select :as_of::date, ' :a' -- :b"))
    select (:as_of)::date, ' \:a' -- \:b
    """
    escaped = _QUOTED_OR_COMMENT.sub(lambda match: re.sub(r"\\?:", r"\\:", match[0]), query)
    return _AS_OF_BEFORE_CAST.sub("(:as_of)", escaped)


def uses_as_of(query: str) -> bool:
    """Return whether `query` has the parameter `:as_of`.

    >>> uses_as_of("select * from t where day = :as_of"), uses_as_of("select * from t -- where day = :as_of")
    (True, False)
    """
    return bool(_AS_OF.search(escape_query(query)))
