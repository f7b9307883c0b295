package gradus.jdbc;

import gradus.core.Series;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Carries return values from one JVM to another as text. */
final class Values {
    private static final int MAX_BYTES = 2_000_000;

    private Values() {
    }

    static String write(Object value) throws IOException, Series.Failure {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new Writer(bytes)) {
            stream.writeObject(value);
        }
        if (bytes.size() > MAX_BYTES) {
            throw new Series.Failure("The return value takes more than " + MAX_BYTES + " bytes.");
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    static Object read(String text, ClassLoader loader) throws IOException, ClassNotFoundException {
        try (ObjectInputStream stream = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text))) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
                return Class.forName(type.getName(), false, loader);
            }
        }) {
            stream.setObjectInputFilter(ObjectInputFilter.Config.createFilter("maxarray=" + MAX_BYTES));
            return stream.readObject();
        }
    }

    /** Views and anonymous subclasses of collections travel as plain ones, to which they are equal. */
    private static final class Writer extends ObjectOutputStream {
        Writer(ByteArrayOutputStream bytes) throws IOException {
            super(bytes);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object value) {
            if (value instanceof Serializable && !value.getClass().isAnonymousClass()) {
                return value;
            }
            if (value instanceof List<?>) {
                return new ArrayList<>((List<?>) value);
            }
            if (value instanceof Set<?>) {
                return new LinkedHashSet<>((Set<?>) value);
            }
            return value instanceof Map<?, ?> ? new LinkedHashMap<>((Map<?, ?>) value) : value;
        }
    }
}
