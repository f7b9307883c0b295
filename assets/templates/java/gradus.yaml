# yaml-language-server: $schema=gradus.schema.json
name: Sum of numbers
submit: [Sum.java]
solution: solution/
build: javac Sum.java
limits: {time: 10s}

# due: 2027-02-01 23:59
# timezone: America/Toronto
# late: {per_day: 10%, grace: 5m}

defaults:
  run: java Sum

tests:
  - name: Adds two numbers
    input: 2 3
    expect: 5
    points: 2

  - name: No numbers
    input: ""
    expect: 0
    points: 2
    hint: What is the total before the first number is read?

  # Each .in file is a test, and the .out file beside it is the answer.
  - cases: tests/*.in
    points: 4
    needs: [Adds two numbers]

  # The points are shared among the file's test methods.
  - name: The total method
    junit: tests/SumTest.java
    points: 2
