# yaml-language-server: $schema=gradus.schema.json
name: Sum of numbers
submit: [sum.rs]
solution: solution/
build: rustc --edition 2021 --crate-type lib sum.rs

tests:
  - name: sum
    files: [tests/test_sum.rs]
    setup: rustc --edition 2021 --test tests/test_sum.rs --extern sum=libsum.rlib
    # Rust's JUnit output is not yet stable, and may lack messages: a second run prints them.
    run: RUSTC_BOOTSTRAP=1 ./test_sum -Z unstable-options --format junit > report.xml || ./test_sum -q
    report: junit_xml
    report_file: report.xml
    count: 4 # how many tests must pass; change it when you add one
    points: 10
    limits: {time: 20s}
