# yaml-language-server: $schema=../../../assets/gradus.schema.json
name: Concurrent counter
submit: [counter.c]
solution: solution/
files: [counter.h, main.c]
build: gcc -Wall -O2 -pthread -o counter main.c counter.c
limits: {time: 5s}

tests:
  - name: One thread
    run: ./counter 1 10
    expect: 10
    points: 2

  # 19 good runs of 20 earn 71% of the points, 18 earn half, and fewer than 14 earn none.
  - name: Eight threads
    run: ./counter 8 20
    expect: 160
    repeat: 20
    parallel: 4
    points: 8
    needs: [One thread]
    hint: What if another thread adds between your read and your write?
