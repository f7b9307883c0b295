import java.io.Serializable;
import java.sql.Connection;

public abstract class JDBCSubmission {
    Connection connection;

    public abstract boolean connectDB(String url, String user, String password);

    public abstract boolean disconnectDB();

    /** Titles are equal whatever their case. */
    public static class Title implements Serializable {
        final String text;

        public Title(String text) {
            this.text = text;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Title && text.equalsIgnoreCase(((Title) other).text);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
