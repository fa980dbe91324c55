from collections import Counter

text = input("Type a sentence: ")


def count_words(text):
    # Anything that is not a letter separates words.
    letters = [letter if letter.isalpha() else " " for letter in text.lower()]
    return Counter("".join(letters).split())


def commonest(counts):
    return min(counts, key=lambda word: (-counts[word], word))


def drop_rare(counts, least):
    for word in [word for word in counts if counts[word] < least]:
        counts.pop(word)


print(commonest(count_words(text)))
