package edu.toronto.cs.jam.annotations;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** What a test checks, in words. Tests written for MarkUs's jam tester import it by this name. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Description {
    String description() default "";
}
