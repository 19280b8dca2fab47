"""Telling English from other languages, by its commonest words. A tagger reads anything."""

from collections.abc import Sequence

from threadgraph.facts.extraction.tokens import Token
from threadgraph.facts.extraction.vocabulary import words

# Small words of Spanish, Portuguese, French, Italian, German and Dutch that English lacks.
_FOREIGN = words(
    """el la los las del una unos para por con que es está están hay usa usamos y le les des du une
    est sont pour avec dans nous pas sur et il di della che è sono gli não são uma com foi der das
    den und ist nicht mit für wir ein eine wird auf het een niet voor wordt zijn de en se"""
)
_ENGLISH = words("the of and to is are was for with that we not uses has from by it on")


def is_english(sentence: Sequence[Token]) -> bool:
    plain = [
        token.word
        for at, token in enumerate(sentence)
        if token.word.isalpha() and (at == 0 or token.text.islower())
    ]
    foreign = sum(word in _FOREIGN or not word.isascii() for word in plain)
    return foreign <= sum(word in _ENGLISH for word in plain)
