# yaml-language-server: $schema=../../../assets/gradus.schema.json
name: Word count
submit: [wc.c]
solution: solution/
build: gcc -Wall -O2 -o wc wc.c
limits: {time: 1s, memory: 256M}

defaults:
  run: ./wc

tests:
  - name: Empty input
    input: ""
    expect: 0 0 0
    points: 2
    hint: What does your loop do when there is no first character?

  - name: One line
    input: to be or not
    expect: 1 4 13
    points: 2
    needs: [Empty input]

  - cases: tests/*.in
    points: 6
    needs: [One line]
    hint: A word is a run of characters that are not white space.
