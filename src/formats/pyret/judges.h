/* One judge for each type of node. */
#pragma once
#include "formats/pyret/types.h"

/* From the program's text (judge_source.c, judge_style.c). */
GrPyretJudge gr_pyret_judge_well_formed, gr_pyret_judge_function, gr_pyret_judge_constant,
    gr_pyret_judge_training_wheels, gr_pyret_judge_doc, gr_pyret_judge_feedbot,
    gr_pyret_judge_inspector, gr_pyret_judge_style;

/* From a run (judge_run.c). */
GrPyretJudge gr_pyret_judge_diversity, gr_pyret_judge_functional, gr_pyret_judge_self_test,
    gr_pyret_judge_wheat, gr_pyret_judge_chaff, gr_pyret_judge_image;
