/* Finds out, before any grading, which of the packages that an assignment declares the sandbox
 * lacks. An absent one is never inferred from a student's output. */
#pragma once
#include "model/assignment.h"
#include "sandbox/host.h"

/* The names of apt packages and pip distributions, including those that requirement files and
 * scripts' install commands name, and of Go modules. Only Go's own version is compared. */
GStrv gr_packages_absent(const GrAssignment *assignment, GrSandboxHost *host, GError **error);
