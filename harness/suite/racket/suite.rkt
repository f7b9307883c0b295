#lang racket/base
;; suite.rkt FILE SUITE STATE
;; Runs a rackunit suite one test at a time, and reports each as it starts and ends.

(require json
         racket/port
         racket/string
         rackunit
         (only-in rackunit/private/check-info info-value->string))

(define (setting name)
  (string->number (getenv name)))

(define (open-channel)
  (define token (read-line))
  (define channel (open-output-file (getenv "GRADUS_SUITE_CHANNEL") #:exists 'append))
  (lambda (event . fields)
    (write-string (format "\n~a\n" (jsexpr->string (apply hasheq 'token token 'event event fields)))
                  channel)
    (flush-output channel)))

(define (tidy text)
  (define short (substring text 0 (min (string-length text) 8000)))
  (string-replace (string-replace short "\0" "?") (path->string (current-directory)) ""))

(define (describe-raised value)
  (if (exn? value) (exn-message value) (format "raised ~e" value)))

(define (describe-check failure)
  (define lines
    (for/list ([info (exn:test:check-stack failure)]
               #:unless (memq (check-info-name info) '(location expression)))
      (format "~a: ~a" (check-info-name info) (info-value->string (check-info-value info)))))
  (string-trim (string-join (cons (exn-message failure) lines) "\n")))

;; A status and a message.
(define (judge name action)
  (define result (run-test-case name action))
  (cond
    [(test-success? result) '("pass" "")]
    [(test-failure? result) (list "fail" (describe-check (test-failure-result result)))]
    [else (list "error" (describe-raised (test-error-result result)))]))

;; Milliseconds by a clock that stops while this process waits for a busy machine's CPU.
(define (fair-clock)
  (define waited
    (with-handlers ([exn:fail:filesystem? (lambda (_failure) 0)])
      (call-with-input-file "/proc/self/schedstat" (lambda (in) (read in) (read in)))))
  (- (current-inexact-monotonic-milliseconds) (/ waited 1e6)))

(define (ends-within? worker millis)
  (define deadline (+ (fair-clock) millis))
  (let await ([left millis])
    (and (positive? left)
         (or (sync/timeout (/ left 1000) worker) (await (- deadline (fair-clock)))))))

;; In a thread of its own, so that a loop, endless recursion or `exit` costs only this test.
(define (judge-within-limits name action)
  (define custodian (make-custodian))
  (define millis (setting "GRADUS_SUITE_TEST_MS"))
  (define verdict '("error" "It used too much memory or ended its thread. Is there endless recursion?"))
  (define (leave _status)
    (set! verdict '("error" "Code under test must not call exit."))
    (custodian-shutdown-all custodian))
  ;; Memory is counted at full collections, by when it may have doubled.
  (custodian-limit-memory custodian (* (setting "GRADUS_SUITE_HEAP_MIB") 384 1024) custodian)
  (define worker
    (parameterize ([current-custodian custodian] [exit-handler leave])
      (thread (lambda () (set! verdict (judge name action))))))
  (cond
    [(if (positive? millis) (ends-within? worker millis) (sync worker)) verdict]
    [else
     (custodian-shutdown-all custodian)
     '("timeout" "")]))

(define (out-of-time? began)
  (< 0 (setting "GRADUS_SUITE_LAST_START_MS") (- (current-inexact-milliseconds) began)))

(define (run-suite suite send began)
  (define (run-one name action)
    (lambda (id)
      (define shown (tidy (or name (format "check ~a" (add1 id)))))
      (send "start" 'id id 'name shown)
      (define verdict
        (if (out-of-time? began)
            '("fail" "Not run, as earlier tests used up the time.")
            (judge-within-limits name action)))
      (send "end" 'id id 'name shown 'status (car verdict) 'message (tidy (cadr verdict)))
      (add1 id)))
  (fold-test-results (lambda (run id) (run id)) 0 suite #:run run-one))

(define (canary-fails?)
  (define results (run-test (test-suite "canary" (test-equal? "canary" 1 2))))
  (and (pair? results) (andmap test-failure? results)))

;; A submitted compiled/ folder would stand in for the sources beside it, the teacher's too.
(define (source-loader)
  (define load (current-load/use-compiled))
  (define folders (use-compiled-file-paths))
  (define workspace (path->string (current-directory)))
  (lambda (path name)
    (parameterize ([use-compiled-file-paths
                    (if (string-prefix? (path->string path) workspace) '() folders)])
      (load path name))))

(define (main file suite-name state)
  (define began (current-inexact-milliseconds))
  (define send (open-channel))
  (define errors (current-error-port))
  (define quit (exit-handler))
  (define (give-up message)
    (displayln (tidy message) errors)
    (quit 1))
  (parameterize ([current-output-port (open-output-nowhere)]
                 [current-error-port (open-output-nowhere)]
                 [current-command-line-arguments (vector)]
                 [current-load/use-compiled (source-loader)]
                 [exit-handler (lambda (_status) (give-up "exit was called outside any test"))])
    (with-handlers ([(lambda (_value) #t) (lambda (value) (give-up (describe-raised value)))])
      (run-suite (dynamic-require/expose (path->complete-path file) (string->symbol suite-name))
                 send
                 began)
      (send "done" 'canary_failed (canary-fails?))))
  (close-output-port (open-output-file (build-path state "done"))))

(module+ main
  (apply main (vector->list (current-command-line-arguments))))
