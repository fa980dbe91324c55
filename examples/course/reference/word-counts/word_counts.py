"""Counts the words of a text."""

import re


def count_words(text: str) -> dict[str, int]:
    """Returns how often each word occurs, in lower case."""
    counts: dict[str, int] = {}
    for word in re.findall("[a-z]+", text.lower()):
        counts[word] = counts.get(word, 0) + 1
    return counts


def commonest(counts: dict[str, int]) -> str:
    """Returns the commonest word, and of several the first in the alphabet."""
    return max(sorted(counts), key=lambda word: counts[word])


def drop_rare(counts: dict[str, int], least: int) -> None:
    """Removes the words that occur fewer than `least` times."""
    for word in list(counts):
        if counts[word] < least:
            del counts[word]
