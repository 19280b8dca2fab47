import codecs

import pytest

from threadgraph.domain.text import decoding

TEXT = "# api — Thread\nCafé “crème”\n"


@pytest.mark.parametrize(
    ("data", "bad_line"),
    [
        (TEXT.encode(), None),
        (TEXT.encode("utf-8-sig"), None),
        (codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"), None),
        (codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"), None),
        (TEXT.encode("cp1252"), 1),
        (TEXT[:15].encode() + TEXT[15:].encode("cp1252"), 2),
    ],
)
def test_text_reads_the_same_however_it_was_saved(data, bad_line):
    assert (decoding.decode(data), decoding.first_bad_line(data)) == (TEXT, bad_line)


def test_a_torn_character_leaves_the_others_whole():
    assert decoding.decode("決定した".encode()[:-1]).startswith("決定し")
    assert decoding.decode("決定した".encode("utf-16")[:-1]).startswith("決定し")
