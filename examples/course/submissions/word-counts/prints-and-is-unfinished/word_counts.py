import re


def count_words(text):
    counts = {}
    for word in re.findall("[a-z]+", text.lower()):
        counts[word] = counts.get(word, 0) + 1
    print(counts)


def drop_rare(counts, least):
    for word in counts:
        if counts[word] < least:
            del counts[word]
