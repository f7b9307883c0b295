use sum::sum;

#[test]
fn no_numbers() {
    assert_eq!(sum(&[]), 0);
}

#[test]
fn one_number() {
    assert_eq!(sum(&[7]), 7);
}

#[test]
fn several_numbers() {
    assert_eq!(sum(&[1, 2, 3]), 6);
}

#[test]
fn negative_numbers() {
    assert_eq!(sum(&[-4, 1]), -3);
}
