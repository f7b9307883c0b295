def total(numbers):
    if not numbers:
        return 0
    sum = numbers[0] + total(numbers[1:])
    return sum


if __name__ == "__main__":
    for size in range(3):
        print(total([1] * size))
