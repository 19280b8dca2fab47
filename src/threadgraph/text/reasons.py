"""The sentences of a text that say why, if it has any."""

from collections.abc import Collection
from itertools import islice

from threadgraph.text import causes, extracts, terms
from threadgraph.text.excerpts import Excerpt, Wanted
from threadgraph.text.prose import Kind, Unit

_LENGTH, _READ_OF_CODE = 480, 4000
_FEWEST_WORDS, _FEWEST_WITHOUT_A_CUE, _LONGEST_TITLE = 3, 5, 16
_LONG_TEXT = 12
_A_NAME, _A_WORD_OF_THE_CODE = 0.5, 0.07


def best(title: str, body: str, names: Collection[str] = (), code: str = "") -> list[str]:
    """The few that explain most, in their order, above all of these names and this code."""
    of_the_code = terms.query_terms(code[:_READ_OF_CODE])
    named = [term for name in names for term in terms.query_terms(name)[-1:]]
    wanted = Wanted(dict.fromkeys(of_the_code, _A_WORD_OF_THE_CODE) | dict.fromkeys(named, _A_NAME))
    excerpt = Excerpt(title, body, wanted)
    units = excerpt.units
    about = {at for at, unit in enumerate(units) if any(name in unit.text for name in names)}

    def is_on_topic(at: int) -> bool:
        """A long text has several subjects, and only one of them was asked about."""
        if len(units) <= _LONG_TEXT or not (about or code):
            return True
        if about:
            return bool(about & {at - 1, at, at + 1})
        return at < 2 or wanted.share_in(units[at].text) > 2 * _A_WORD_OF_THE_CODE

    among = [
        at
        for at, unit in enumerate(units)
        if unit.is_prose and unit.text != title and len(unit.text.split()) >= _FEWEST_WORDS
        if (at in about or _may_explain(unit)) and is_on_topic(at)
    ]
    if chosen := excerpt.choose(_LENGTH, among):
        prose = [at for at in chosen if units[at].is_prose]
        return [each.text for each in excerpt.pieces(prose, _LENGTH)]
    # A name may stand only in a table, which has no sentences.
    rows = (units[at].text.strip("| ") for at in sorted(about) if units[at].kind is Kind.ROW)
    spare = [title] if causes.names_one(title) else islice(rows, 1)
    return [extracts.shorten(each, _LENGTH) for each in spare]


def _may_explain(unit: Unit) -> bool:
    words = len(unit.text.split())
    # A squashed commit lists the titles of its parts, which say what was done and not why.
    if unit.kind is Kind.ITEM and words < _LONGEST_TITLE:
        return causes.names_one(unit.text)
    is_full = words >= _FEWEST_WITHOUT_A_CUE or causes.strength(unit.text) > 0
    return is_full and not unit.text.endswith("?")
