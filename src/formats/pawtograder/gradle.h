/* The two ways of the preset `java-gradle`. In both, the overlay's `state` is a GrGradleBuild. */
#pragma once
#include "formats/pawtograder/gradle_build.h"
#include "formats/pawtograder/preset.h"

/* javac and the system's jars stand in for Gradle. Its `open` may still set `needs_gradle`. */
extern const GrPreset gr_gradle_javac_way;
/* The teacher's own Gradle, offline, from a built environment. */
extern const GrPreset gr_gradle_real_way;

#define GR_GRADLE_COVERAGE_FOLDER "build/reports/jacoco/test/html"
