"""Accepts any of the input's most common numbers: check_mode.py INPUT EXPECTED ACTUAL"""

import statistics
import sys
from pathlib import Path


def main() -> int:
    numbers = [float(word) for word in Path(sys.argv[1]).read_bytes().split()]
    try:
        answer = float(Path(sys.argv[3]).read_bytes())
    except ValueError:
        print("Print one number and nothing else.")
        return 1
    if answer not in statistics.multimode(numbers):
        print(f"Another number is more common than {answer:g}.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
