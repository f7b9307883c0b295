import unittest

from median import median


class Median(unittest.TestCase):
    def test_three(self):
        self.assertEqual(median([1, 2, 3]), 2)

    def test_nothing(self):
        self.assertEqual(median([]), 0)
