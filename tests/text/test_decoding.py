import codecs

import pytest

from threadgraph.text import decoding

TEXT = "# api — Thread\nCafé “crème”\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(data):
    assert (decoding.decode(data), decoding.first_bad_line(data)) == (TEXT, None)


def test_bytes_that_are_not_utf_8_are_marked_and_their_line_is_named():
    data = TEXT[:15].encode() + TEXT[15:].encode("cp1252")
    assert decoding.decode(data) == "# api — Thread\nCaf\ufffd \ufffdcr\ufffdme\ufffd\n"
    assert decoding.first_bad_line(data) == 2


def test_a_torn_character_leaves_the_others_whole():
    assert decoding.decode("決定した".encode()[:-1]).startswith("決定し")
    assert decoding.decode("決定した".encode("utf-16")[:-1]).startswith("決定し")
