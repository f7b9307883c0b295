import unittest

from median import median


class Median(unittest.TestCase):
    def test_four(self):
        self.assertEqual(median([1, 2, 4, 9]), 3)
