import unittest

from median import median


class Median(unittest.TestCase):
    def test_shuffled(self):
        self.assertEqual(median([10, 1, 4, 3]), 3.5)

    def test_nothing(self):
        self.assertRaises(ValueError, median, [])
