# yaml-language-server: $schema=gradus.schema.json
name: Sum of numbers
submit: [sum.c]
solution: solution/
build: gcc -Wall -c sum.c

# Criterion is Debian's libcriterion-dev.
environment:
  apt: [libcriterion-dev]

tests:
  - name: sum
    files: [tests/test_sum.c]
    setup: gcc -o test_sum tests/test_sum.c sum.o -lcriterion
    run: ./test_sum --jobs=1 --xml=report.xml
    report: junit_xml
    report_file: report.xml
    count: 4 # how many tests must pass; change it when you add one
    points: 10
    limits: {time: 20s}
