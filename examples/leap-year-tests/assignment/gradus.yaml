name: Leap years
submit: [leap.c, test_leap.c]
solution: solution
files: [leap.h, main.c]
build: gcc -Wall -o leap main.c leap.c
tests:
  - name: Ordinary years
    part: Your code
    run: ./leap 2023 2024
    expect: no yes
    compare: tokens
    points: 2
  - name: Centuries
    part: Your code
    run: ./leap 1900 2000
    expect: no yes
    compare: tokens
    points: 2
  - name: Faults caught
    part: Your tests
    setup: gcc -o check test_leap.c leap.c
    run: ./check
    good: solution/leap.c
    faulty:
      faulty/always.c: Try a year that is not a leap year.
      faulty/even.c: Not every even year is a leap year.
      faulty/every_century.c: Try a year such as 1900.
      faulty/no_century.c: Some years that end in 00 are leap years.
    points: 6
