import java.sql.*;
import java.util.ArrayList;
import java.util.List;

public class Desk extends JDBCSubmission {
    public boolean connectDB(String url, String user, String password) {
        try {
            connection = DriverManager.getConnection(url, user, password);
            return true;
        } catch (SQLException error) {
            return false;
        }
    }

    public boolean disconnectDB() {
        try {
            connection.close();
            return true;
        } catch (SQLException error) {
            return false;
        }
    }

    private List<Title> titles(String query) throws SQLException {
        List<Title> titles = new ArrayList<>();
        for (ResultSet rows = connection.createStatement().executeQuery(query); rows.next();) {
            titles.add(new Title(rows.getString(1)));
        }
        return titles;
    }

    public List<Title> since(Integer year) throws SQLException {
        return titles("SELECT title FROM book WHERE year >= " + year);
    }

    public List<Title> byYear() throws SQLException {
        return titles("SELECT title FROM book ORDER BY year");
    }

    public boolean lend(String title) throws SQLException {
        connection.createStatement().execute("INSERT INTO loan VALUES ('" + title + "', NULL)");
        return connection.createStatement().executeUpdate("UPDATE book SET is_out = (title = '" + title + "')") > 0;
    }
}
