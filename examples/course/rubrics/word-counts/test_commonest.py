import pytest
from word_counts import commonest


@pytest.mark.parametrize("counts, word", [({"sun": 1}, "sun"), ({"ash": 1, "elm": 4}, "elm")])
def test_finds_the_commonest(counts, word):
    assert commonest(counts) == word


def test_a_tie_goes_to_the_first_in_the_alphabet():
    assert commonest({"pear": 2, "fig": 2, "plum": 2}) == "fig"


def test_there_must_be_a_word():
    with pytest.raises(ValueError):
        commonest({})
