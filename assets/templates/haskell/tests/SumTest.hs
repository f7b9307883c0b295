module SumTest where

import Sum (total)
import Test.Tasty.HUnit

-- A name that starts with unit_ is an HUnit test.
unit_no_numbers :: IO ()
unit_no_numbers = total [] @?= 0

-- One that starts with prop_ is tried by QuickCheck on 100 inputs.
prop_one_more_number :: Integer -> [Integer] -> Bool
prop_one_more_number x xs = total (x : xs) == x + total xs
