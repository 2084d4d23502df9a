"""Which row is the header, from a sample of rows alone."""

import pytest

from mdscli.errors import DataError
from mdscli.io.text.cells import Notation
from mdscli.io.text.header import find_header
from mdscli.io.text.records import Record
from mdscli.io.text.sample import Sample
from mdscli.options.reading import Reading

NUMBERS = "1.5,3,1 / 2.5,1,4 / 7,2.25,3 / 1,1,9"
NAMED = "Peru,1.5,3,1 / Mali,2.5,1,4 / Fiji,7,2.25,3 / Chad,1,1,9"


def top(text, sep=",", **options):
    records = [Record(line, row.split(sep)) for line, row in enumerate(text.split(" / "), 1)]
    return tuple(find_header(Sample(records, sep, Notation(), "t.csv"), Reading(**options)))


@pytest.mark.parametrize(
    "text, header, first_data",
    [
        (NUMBERS, None, 0),
        (NAMED, None, 0),
        (f"a,b,c / {NUMBERS}", 0, 1),
        (f"a,b,c / {NAMED}", 0, 1),
        (f"Trees / a,b,c / {NUMBERS}", 1, 2),
        (f"Trees / {NUMBERS}", None, 1),
        (f"# made by hand / {NUMBERS}", None, 1),
        (f"# a,b,c / # made by hand / {NUMBERS}", 0, 2),
        (f"# made,by,hand / a,b,c / {NUMBERS}", 1, 2),
        (f"a,b,2019 / {NUMBERS}", 0, 1),
        (f",2019,2020,2021 / {NAMED}", 0, 1),
        (f"2019,2020,2021 / {NAMED}", 0, 1),
        (f"#OTU ID,7,2,5 / {NAMED}", 0, 1),
        (f",,4 / {NUMBERS}", None, 0),
        ("city,7,9 / 7,0,3 / 9,3,0", 0, 1),
        ("colour,shape / red,round / blue,flat / red,flat", 0, 1),
        ("red,round / blue,flat / red,flat / blue,round", None, 0),
        ("a / b,3 / c,4,5 / d,2,3,1", None, 0),
        (",a,b,c / b,3 / c,4,5 / d,2,3,1", 0, 1),
    ],
)
def test_what_the_rows_settle(text, header, first_data):
    assert top(text) == (header, first_data)


def test_a_mark_that_comes_again_is_no_name():
    assert top(f"site,a,b,c / Togo,ND,ND,ND / {NAMED} / Laos,2,ND,1") == (0, 1)
    assert top(f"ND,ND,2 / {NUMBERS} / 2,ND,1") == (None, 0)


def test_a_header_that_comes_again_is_still_one():
    assert top(f"a,b,2019 / {NUMBERS} / a,b,2019 / {NUMBERS}") == (0, 1)


def test_a_long_line_between_blanks_is_prose():
    assert top("Trees of the northern wood / a b c / 1 2 3.5 / 4 1 2", sep=" ") == (1, 2)


@pytest.mark.parametrize("text", [f"0,1,2 / {NUMBERS}", f"land,2019,2020,2021 / {NAMED}", f"id,8,2,5 / {NAMED}"])
def test_a_doubt_is_left_to_the_user(text):
    with pytest.raises(DataError, match="--header or --no-header"):
        top(text)
    assert top(text, header=True) == (0, 1)
    assert top(text, header=False) == (None, 0)


def test_two_rows_of_words_are_one_too_many_unless_samples_are_in_columns():
    text = f"a,b,c / cm,cm,kg / {NUMBERS}"
    with pytest.raises(DataError, match="lines 1 and 2"):
        top(text)
    assert top(text, transpose=True) == (0, 1)


def test_the_advice_covers_every_further_header():
    with pytest.raises(DataError, match=r"first with --skip-lines 2-3,9 or the last with --skip-lines 1-2,9"):
        top(f"a,b,c / How,Why,When / x,y,z / {NUMBERS}", skip_lines=((9, 9),))


def test_headings_over_a_header_of_text_are_a_stop():
    with pytest.raises(DataError, match="lines 1 and 2"):
        top("Details,,Values, / sample,site,soil,use / s1,bog,peat,none", header=True)


def test_a_header_of_text_may_have_an_empty_corner():
    assert top(",group / a,u / b,v / c,u", header=True) == (0, 1)
