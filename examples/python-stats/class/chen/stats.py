import sys


def mean(numbers):
    return sum(numbers) // len(numbers)


def median(numbers):
    ordered = sorted(numbers)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def mode(numbers):
    return min(numbers)


if __name__ == "__main__":
    values = [float(word) for word in sys.stdin.read().split()]
    if sys.argv[1] == "mode":
        print(mode(values))
    else:
        print("mean", mean(values))
        print("median", median(values))
