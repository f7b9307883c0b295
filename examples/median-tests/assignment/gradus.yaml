name: Testing a median
submit: [test_median.py]
solution: solution
max_hints: 2
tests:
  - name: Faults caught
    run: python3 -m unittest test_median
    good: solution/median.py
    faulty:
      faulty/empty.py: What should happen with an empty list?
      faulty/mean.py: Try a list whose median is not its mean.
      faulty/unsorted.py: Try a list that is not sorted.
      faulty/upper_middle.py: Try an even number of values.
    breakpoints: {2: 4, 3: 7, 4: 10}
