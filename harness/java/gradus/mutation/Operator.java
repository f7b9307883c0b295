package gradus.mutation;

/** PIT's operators, by the names that a build file gives them. src/runners/java_mutators.c lists the same. */
enum Operator {
    CONDITIONALS_BOUNDARY("ConditionalsBoundaryMutator"),
    NEGATE_CONDITIONALS("NegateConditionalsMutator"),
    REMOVE_CONDITIONALS_EQUAL_IF("RemoveConditionalMutator_EQUAL_IF"),
    REMOVE_CONDITIONALS_EQUAL_ELSE("RemoveConditionalMutator_EQUAL_ELSE"),
    REMOVE_CONDITIONALS_ORDER_IF("RemoveConditionalMutator_ORDER_IF"),
    REMOVE_CONDITIONALS_ORDER_ELSE("RemoveConditionalMutator_ORDER_ELSE"),
    EXPERIMENTAL_SWITCH("experimental.SwitchMutator"),
    INCREMENTS("IncrementsMutator"),
    REMOVE_INCREMENTS("experimental.RemoveIncrementsMutator"),
    INVERT_NEGS("InvertNegsMutator"),
    MATH("MathMutator"),
    VOID_METHOD_CALLS("VoidMethodCallMutator"),
    NON_VOID_METHOD_CALLS("NonVoidMethodCallMutator"),
    EMPTY_RETURNS("returns.EmptyObjectReturnValsMutator"),
    FALSE_RETURNS("returns.BooleanFalseReturnValsMutator"),
    TRUE_RETURNS("returns.BooleanTrueReturnValsMutator"),
    NULL_RETURNS("returns.NullReturnValsMutator"),
    PRIMITIVE_RETURNS("returns.PrimitiveReturnsMutator"),
    RETURN_VALS("ReturnValsMutator");

    final String className;

    Operator(String name) {
        className = "org.pitest.mutationtest.engine.gregor.mutators." + name;
    }

    /** Null when the operator has nothing to do with that instruction. */
    Change change(Code code, int at) {
        return switch (this) {
            case CONDITIONALS_BOUNDARY -> Branches.moveBoundary(code, at);
            case NEGATE_CONDITIONALS -> Branches.negate(code, at);
            case REMOVE_CONDITIONALS_EQUAL_IF -> Branches.fix(code, at, false, true);
            case REMOVE_CONDITIONALS_EQUAL_ELSE -> Branches.fix(code, at, false, false);
            case REMOVE_CONDITIONALS_ORDER_IF -> Branches.fix(code, at, true, true);
            case REMOVE_CONDITIONALS_ORDER_ELSE -> Branches.fix(code, at, true, false);
            case EXPERIMENTAL_SWITCH -> Branches.swapDefault(code, at);
            case INCREMENTS -> Expressions.reverseIncrement(code, at);
            case REMOVE_INCREMENTS -> Expressions.removeIncrement(code, at);
            case INVERT_NEGS -> Expressions.removeNegation(code, at);
            case MATH -> Expressions.swapArithmetic(code, at);
            case VOID_METHOD_CALLS -> Expressions.removeCall(code, at, true);
            case NON_VOID_METHOD_CALLS -> Expressions.removeCall(code, at, false);
            case EMPTY_RETURNS -> Returns.empty(code, at);
            case FALSE_RETURNS -> Returns.truth(code, at, false);
            case TRUE_RETURNS -> Returns.truth(code, at, true);
            case NULL_RETURNS -> Returns.nothing(code, at);
            case PRIMITIVE_RETURNS -> Returns.zero(code, at);
            case RETURN_VALS -> Returns.another(code, at);
        };
    }
}
