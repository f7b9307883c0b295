name: A stack in Java
submit: [IntStack.java]
solution: solution/
limits: {time: 2s}
tests:
  - name: Pushing and popping
    junit: tests/IntStackTest.java
    points: 10
    hint: What should happen when the array is full, and when it is empty?
