# yaml-language-server: $schema=gradus.schema.json
name: Sum of numbers
submit: [sum.js]
solution: solution/

tests:
  - name: sum
    files: [tests/sum.test.js]
    run: node --test --test-reporter=tap tests/sum.test.js
    report: tap
    count: 4 # how many tests must pass; change it when you add one
    points: 10
