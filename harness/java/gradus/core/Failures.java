package gradus.core;

import java.util.List;

/** The words for a failure, without the frames of the framework. */
public final class Failures {
    private static final int MAX_MESSAGE = 4000;
    private static final int MAX_FRAMES = 12;
    private static final int MAX_CAUSES = 4;
    private static final List<String> FRAMEWORK = List.of("org.junit.", "junit.", "org.opentest4j.",
            "org.hamcrest.", "gradus.core.", "java.", "jdk.", "sun.");

    private Failures() {
    }

    public static Json describe(Json record, Throwable error) {
        record.put("exception", error.getClass().getName()).put("is_assertion", error instanceof AssertionError);
        StringBuilder trace = new StringBuilder(frames(error.getStackTrace()));
        Throwable cause = error.getCause();
        for (int i = 0; cause != null && i < MAX_CAUSES; i++, cause = cause.getCause()) {
            String message = message(cause);
            trace.append("Caused by: ").append(cause.getClass().getName())
                    .append(message == null ? "" : ": " + message).append('\n').append(frames(cause.getStackTrace()));
        }
        return record.put("message", message(error)).put("trace", trace);
    }

    static String frames(StackTraceElement[] stack) {
        StringBuilder text = new StringBuilder();
        int count = 0;
        for (StackTraceElement frame : stack) {
            if (FRAMEWORK.stream().noneMatch(frame.getClassName()::startsWith) && ++count <= MAX_FRAMES) {
                text.append("    at ").append(frame.getClassName()).append('.').append(frame.getMethodName())
                        .append('(').append(frame.getFileName()).append(':').append(frame.getLineNumber())
                        .append(")\n");
            }
        }
        return text + (count > MAX_FRAMES ? "    ... " + (count - MAX_FRAMES) + " more\n" : "");
    }

    private static String message(Throwable error) {
        try {
            String text = error.getMessage();
            return text == null || text.length() <= MAX_MESSAGE ? text : text.substring(0, MAX_MESSAGE) + "...";
        } catch (RuntimeException | StackOverflowError faulty) {
            return null;
        }
    }
}
