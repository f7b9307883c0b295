package gradus.core;

import java.util.Collection;
import java.util.StringJoiner;

/** One JSON object, on one line of ASCII. */
public final class Json {
    private final StringJoiner members = new StringJoiner(", ", "{", "}");

    /** Leaves out a null. What is not a number, a truth value, an object or a collection becomes text. */
    public Json put(String key, Object value) {
        if (value != null) {
            members.add(encode(key) + ": " + encode(value));
        }
        return this;
    }

    @Override
    public String toString() {
        return members.toString();
    }

    private static String encode(Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean || value instanceof Json) {
            return String.valueOf(value);
        }
        if (value instanceof Collection<?>) {
            StringJoiner items = new StringJoiner(", ", "[", "]");
            for (Object item : (Collection<?>) value) {
                items.add(encode(item));
            }
            return items.toString();
        }
        StringBuilder text = new StringBuilder("\"");
        value.toString().codePoints().forEach(point -> append(text, point));
        return text.append('"').toString();
    }

    private static void append(StringBuilder text, int point) {
        // The reader takes neither NUL nor half a surrogate pair.
        boolean isRefused = point == 0 || Character.getType(point) == Character.SURROGATE;
        for (char unit : Character.toChars(isRefused ? 0xfffd : point)) {
            if (unit < ' ' || unit > '~' || unit == '"' || unit == '\\') {
                text.append("\\u").append(Integer.toHexString(0x10000 | unit).substring(1));
            } else {
                text.append(unit);
            }
        }
    }
}
