package gradus.jdbc;

import gradus.core.Json;
import gradus.core.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.jdbc.PgResultSet;

/** The harness's own use of the server, before and after a call. */
final class Database {
    static final String URL = "jdbc:postgresql://localhost:5432/" + System.getenv("PGDATABASE");
    static final String USER = System.getenv("PGUSER");
    static final String PASSWORD = "unused";

    private static final int MAX_TABLE_CHARS = 1_000_000;

    private final String schema;

    Database(String schema) {
        this.schema = schema;
    }

    static Connection open() throws SQLException {
        return DriverManager.getConnection(URL + "?preferQueryMode=simple", USER, PASSWORD);
    }

    void enter(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET search_path TO " + schema);
        }
    }

    /** Makes the schema anew, and runs the files in it. */
    void load(List<Path> files) throws IOException, SQLException, Series.Failure {
        try (Connection connection = open(); Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute("DROP SCHEMA IF EXISTS " + schema + " CASCADE; CREATE SCHEMA " + schema);
            for (Path file : files) {
                enter(connection);
                try {
                    statement.execute(Files.readString(file).replaceFirst("^\uFEFF", ""));
                } catch (SQLException | IOException error) {
                    throw new Series.Failure(file.getFileName() + " could not be loaded: " + error);
                }
            }
        }
    }

    /** As src/runners/sql_table.h has a table. */
    Json read(String table) throws SQLException {
        try (Connection connection = open(); Statement statement = connection.createStatement()) {
            statement.setMaxRows(MAX_TABLE_CHARS);
            PgResultSet result = statement.executeQuery("SELECT * FROM " + schema + "." + table)
                    .unwrap(PgResultSet.class);
            List<Json> columns = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                columns.add(new Json().put("name", result.getMetaData().getColumnLabel(i))
                        .put("type", result.getColumnOID(i))
                        .put("type_name", result.getMetaData().getColumnTypeName(i)));
            }
            return new Json().put("columns", columns).put("rows", rowsOf(result, columns.size()));
        }
    }

    private static List<List<String>> rowsOf(ResultSet result, int width) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        long room = MAX_TABLE_CHARS;
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= width; i++) {
                row.add(result.getString(i));
            }
            rows.add(row);
            room -= row.toString().length();
            if (room < 0) {
                throw new SQLException("It holds more than " + MAX_TABLE_CHARS + " characters.");
            }
        }
        return rows;
    }
}
