# yaml-language-server: $schema=../../../assets/gradus.schema.json
name: Statistics
submit: [stats.py]
solution: solution/

tests:
  - name: Functions
    pytest: tests/test_stats.py
    points: 4

  - name: Mean and median
    run: python3 stats.py
    args: [summary]
    input: 1 2 7
    expect: |
      mean 3.333
      median 2
    tolerance: 0.001
    points: 3

  # 4 and 9 are both right, so a checker judges the answer.
  - name: Any mode
    run: python3 stats.py
    args: [mode]
    input: 4 9 1 9 4
    checker: python3 check_mode.py
    points: 3
    hint: A mode is a value that no other value outnumbers.
