package gradus.jdbc;

import gradus.core.Series;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;

/** An object of the class under test, from classes loaded afresh so that no static state is left. */
final class Subject {
    private static final String LOADER_NAME = "subject";

    private final ClassLoader loader;
    private final Object object;

    Subject(List<String> folders, String className) throws Exception {
        loader = loaderOf(folders);
        Constructor<?> constructor = loader.loadClass(className).getDeclaredConstructor();
        constructor.setAccessible(true);
        try {
            object = constructor.newInstance();
        } catch (InvocationTargetException thrown) {
            throw failure("The constructor", thrown);
        }
    }

    static ClassLoader loaderOf(List<String> folders) throws IOException {
        URL[] places = new URL[folders.size()];
        for (int i = 0; i < places.length; i++) {
            places[i] = Path.of(folders.get(i)).toUri().toURL();
        }
        return new URLClassLoader(LOADER_NAME, places, ClassLoader.getSystemClassLoader());
    }

    /** The field of the teacher's base class, even where the subclass has one of the same name. */
    Connection connection() throws Exception {
        Class<?> base = loader.loadClass("JDBCSubmission");
        if (!base.isInstance(object)) {
            throw new Series.Failure(object.getClass().getName() + " must extend JDBCSubmission.");
        }
        Field field = base.getDeclaredField("connection");
        field.setAccessible(true);
        return (Connection) field.get(object);
    }

    /** Asks the teacher's class, by the dataset's name without its extension and then with it. */
    Object[] inputs(String className, String method, String dataset) throws Exception {
        if (className.isEmpty()) {
            return new Object[0];
        }
        Method source = loader.loadClass(className)
                .getDeclaredMethod("getInputs", String.class, String.class, String.class);
        source.setAccessible(true);
        for (String name : List.of(dataset.replaceFirst("\\.[^.]*$", ""), dataset)) {
            Object inputs = source.invoke(null, object.getClass().getSimpleName(), method, name);
            if (inputs != null) {
                return (Object[]) inputs;
            }
        }
        throw new Series.Failure(className + ".getInputs has no arguments for this test.");
    }

    Object call(String name, Object... arguments) throws ReflectiveOperationException, Series.Failure {
        Method best = null;
        for (Method method : object.getClass().getMethods()) {
            if (method.getName().equals(name) && fit(method, arguments) > (best == null ? -1 : fit(best, arguments))) {
                best = method;
            }
        }
        if (best == null) {
            throw new Series.Failure("There is no public method " + name + " for the arguments "
                    + Arrays.toString(arguments) + ".");
        }
        best.setAccessible(true);
        try {
            return best.invoke(object, arguments);
        } catch (InvocationTargetException thrown) {
            throw failure(name, thrown);
        }
    }

    /** How many parameters are of just their argument's class, or -1 if one cannot take it. */
    private static int fit(Method method, Object[] arguments) {
        Class<?>[] declared = method.getParameterTypes();
        MethodType boxed = MethodType.methodType(void.class, declared).wrap();
        int exact = 0;
        if (declared.length != arguments.length) {
            return -1;
        }
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] == null ? declared[i].isPrimitive() : !boxed.parameterType(i).isInstance(arguments[i])) {
                return -1;
            }
            exact += arguments[i] != null && arguments[i].getClass() == declared[i] ? 1 : 0;
        }
        return exact;
    }

    private static Series.Failure failure(String what, InvocationTargetException thrown) {
        StringBuilder text = new StringBuilder(what + " threw " + thrown.getCause());
        Arrays.stream(thrown.getCause().getStackTrace())
                .filter(frame -> LOADER_NAME.equals(frame.getClassLoaderName()))
                .limit(3).forEach(frame -> text.append("\n  at " + frame.getFileName() + ":" + frame.getLineNumber()));
        return new Series.Failure(text.toString());
    }
}
