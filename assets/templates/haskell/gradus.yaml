# yaml-language-server: $schema=gradus.schema.json
name: Sum of numbers
submit: [Sum.hs]
solution: solution/
limits: {time: 10s}

# due: 2027-02-01 23:59
# timezone: America/Toronto
# late: {per_day: 10%, grace: 5m}

tests:
  # Each test in the file earns an equal share of the points.
  - name: The function total
    tasty: tests/SumTest.hs
    points: 4
    hint: What is the total before the first number is read?

  # Each .in file is a test, and the .out file beside it is the answer.
  - cases: tests/*.in
    run: runghc Sum.hs
    points: 6
