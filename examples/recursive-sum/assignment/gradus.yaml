name: Recursive sum
submit: [total.py]
solution: solution
validate:
  - file: total.py
    in: total
    forbid: loops
    forbid_calls: {sum: add the numbers up yourself}
    hint: The total is the first number plus the total of the rest.
tests:
  - name: No numbers
    run: python3 -c 'from total import total; print(total([]))'
    expect: 0
    points: 4
  - name: Three numbers
    run: python3 -c 'from total import total; print(total([1, 2, 4]))'
    expect: 7
    points: 6
