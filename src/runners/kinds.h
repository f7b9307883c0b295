/* The rows of the table in runner.c, and what they share. */
#pragma once
#include "runners/runner.h"

#define GR_TITLE_STDOUT "Your output"
#define GR_TITLE_STDERR "Your error output"

extern const GrRunner gr_command_runner, gr_build_runner, gr_script_runner, gr_gate_runner;

/* Adds an excerpt of `bytes`, unless it is empty or a detail of that title is there already. */
void gr_show_stream(GrFeedback *feedback, const char *title, GBytes *bytes);
/* Adds both streams of a command that is not the student's program, such as "Build". */
void gr_show_log(GrFeedback *feedback, const char *name, const GrRun *run);
/* Hides every detail so far from students. */
void gr_reserve_for_staff(GrFeedback *feedback);
