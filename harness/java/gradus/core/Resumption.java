package gradus.core;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;

/** Leaves out the parameterized and dynamic tests that an earlier JVM ran, as no filter sees those. */
public final class Resumption implements ExecutionCondition, InvocationInterceptor {
    static final String OUTPUT = "gradus.output";

    private Progress progress;

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return isOver(context) ? ConditionEvaluationResult.disabled("") : ConditionEvaluationResult.enabled("");
    }

    @Override
    public void interceptDynamicTest(Invocation<Void> invocation, DynamicTestInvocationContext test,
            ExtensionContext context) throws Throwable {
        if (isOver(context)) {
            invocation.skip();
        } else {
            invocation.proceed();
        }
    }

    private synchronized boolean isOver(ExtensionContext context) {
        String output = context.getConfigurationParameter(OUTPUT).orElse(null);
        try {
            if (progress == null && output != null) {
                progress = new Progress(Path.of(output));
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        return progress != null && progress.isOver(context.getUniqueId());
    }
}
