/* Exercises for A+ that are graded by graderutils: a folder with a test_config.yaml.
 *
 * The assignment has one phase. Its last step runs the harness (see launch.h), and the result is
 * made from that step's records.
 *
 * The result carries the feedback JSON at extra[GR_GRADERUTILS_NAME][GR_GRADERUTILS_FEEDBACK]:
 *   top     points, maxPoints, testsRun, runningTime, resultGroups, warningMessages and, if the
 *           config names one, feedback_template
 *   group   title, description, testResults, points, maxPoints, testsRun, runningTime, fullOutput
 *   result  title, status, testOutput, fullTestOutput, points, maxPoints, runningTime, header,
 *           userData, iotesterData
 * Its points are the tests', before any adjustment, and `format_tracebacks` has been applied. No
 * text in it is escaped, except the HTML in iotesterData. After a failed validation or import it
 * has no points anywhere. It is absent when a required file was not submitted. */
#pragma once
#include "formats/format.h"

#define GR_GRADERUTILS_NAME "graderutils"
#define GR_GRADERUTILS_FEEDBACK "feedback"

extern const GrFormat gr_graderutils_format;
