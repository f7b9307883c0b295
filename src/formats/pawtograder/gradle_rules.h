/* The settings of a Gradle script that need no Gradle. */
#pragma once
#include "formats/pawtograder/gradle_build.h"
#include "formats/pawtograder/gradle_script.h"

/* Records the setting in `build`. False when it is not fully understood. */
bool gr_gradle_apply(GrGradleBuild *build, const GrTree *project, const GrGradleSetting *setting);
