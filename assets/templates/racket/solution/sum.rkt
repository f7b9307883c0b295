#lang racket/base
(provide total)

(define (total numbers)
  (apply + numbers))

(module+ main
  (displayln (total (for/list ([number (in-port)]) number))))
