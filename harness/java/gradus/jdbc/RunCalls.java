package gradus.jdbc;

import gradus.core.Json;
import gradus.core.Options;
import gradus.core.Series;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Makes each --call on fresh data, and reports its return value and the tables that it left. */
public final class RunCalls {
    private final Options options;
    private final Database database;
    private final boolean isStrict;

    private RunCalls(Options options) {
        this.options = options;
        database = new Database(options.get("schema-name", ""));
        isStrict = !options.all("strict").isEmpty();
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        Options options = new Options(arguments);
        // A server that cannot be reached is the machine's fault, so this comes before any job.
        Database.open().close();
        Series series = new Series(options);
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        series.run(options.all("call").size(), new RunCalls(options)::run);
    }

    private Json run(int index) throws Exception {
        String[] call = options.all("call").get(index).split("\\.");
        String dataset = options.all("dataset").get(index);
        List<Path> files = new ArrayList<>();
        for (String name : List.of(options.get("schema", ""), dataset)) {
            if (!name.isEmpty()) {
                files.add(Path.of(options.get("data", ""), name));
            }
        }
        database.load(files);
        try {
            Subject subject = new Subject(options.all("classes"), call[0]);
            if (!connects(subject)) {
                return fail("connectDB must return true, and leave a valid connection in the field 'connection'.");
            }
            if (call[1].equals("DISCONNECTION")) {
                return disconnects(subject) ? new Json()
                        : fail("disconnectDB must close the connection, and return true.");
            }
            return call[1].equals("CONNECTION") ? new Json()
                    : observe(subject, call[1], Path.of(dataset).getFileName().toString(), index);
        } finally {
            UnixSockets.closeAll();
        }
    }

    private Json fail(String message) throws Series.Failure {
        if (isStrict) {
            throw new Series.Failure(message);
        }
        return new Json().put("failure", message);
    }

    private static boolean connects(Subject subject) throws Exception {
        Object answer = subject.call("connectDB", Database.URL, Database.USER, Database.PASSWORD);
        Connection connection = subject.connection();
        return Boolean.TRUE.equals(answer) && connection != null && connection.isValid(0);
    }

    private static boolean disconnects(Subject subject) throws Exception {
        Object answer = subject.call("disconnectDB");
        return Boolean.TRUE.equals(answer) && (subject.connection() == null || subject.connection().isClosed());
    }

    private Json observe(Subject subject, String method, String dataset, int index) throws Exception {
        database.enter(subject.connection());
        String value = Values.write(subject.call(method, subject.inputs(options.get("inputs", ""), method, dataset)));
        try {
            subject.call("disconnectDB");
        } catch (Series.Failure ignored) {
            // Only the test of disconnection asks that it work.
        }
        UnixSockets.closeAll();
        List<Json> tables = new ArrayList<>();
        for (String table : options.all("table-" + index)) {
            try {
                tables.add(database.read(table));
            } catch (SQLException error) {
                tables.add(fail(Series.shorten(error.getMessage())));
            }
        }
        // CompareValues finds the value by its place just before the job's number.
        return new Json().put("tables", tables).put("value", value);
    }
}
