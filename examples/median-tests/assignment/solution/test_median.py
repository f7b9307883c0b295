import unittest

from median import median


class Median(unittest.TestCase):
    def test_odd_count(self):
        self.assertEqual(median([9, 1, 2]), 2)

    def test_even_count(self):
        self.assertEqual(median([1, 2, 4, 9]), 3)

    def test_empty(self):
        self.assertRaises(ValueError, median, [])
