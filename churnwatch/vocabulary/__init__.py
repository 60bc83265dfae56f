"""What the words in a header, a value or a file's name mean, in any of the languages in this folder."""

from churnwatch.vocabulary.languages import LANGUAGES, Language, plain, terms
from churnwatch.vocabulary.meanings import answers, is_identifier, is_known, means, mentions, named

__all__ = [
    "LANGUAGES",
    "Language",
    "answers",
    "is_identifier",
    "is_known",
    "means",
    "mentions",
    "named",
    "plain",
    "terms",
]
