module Sum where

total :: [Integer] -> Integer
total = foldr (+) 0

main :: IO ()
main = getContents >>= print . total . map read . words
