def count_words(text):
    """Counts each word."""
    words = text.lower().split()
    return {word: words.count(word) for word in words}


def commonest(counts):
    """Finds the word with the highest count."""
    return max(counts, key=counts.get)


def drop_rare(counts, least):
    """Keeps the common words."""
    return {word: count for word, count in counts.items() if count >= least}
