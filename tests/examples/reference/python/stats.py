import statistics


def median(values):
    if not values:
        raise ValueError("no values")
    return statistics.median(values)


def double(numbers):
    numbers[:] = [2 * number for number in numbers]
