#lang racket/base
(require rackunit "../sum.rkt")

(define all-tests
  (test-suite "total"
    (test-equal? "no numbers" (total '()) 0)
    (test-equal? "two numbers" (total '(2 3)) 5)))
