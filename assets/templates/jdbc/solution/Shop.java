import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

public class Shop extends JDBCSubmission {
    @Override
    public boolean connectDB(String url, String user, String password) {
        try {
            connection = DriverManager.getConnection(url, user, password);
            return true;
        } catch (SQLException error) {
            return false;
        }
    }

    @Override
    public boolean disconnectDB() {
        try {
            connection.close();
            return true;
        } catch (SQLException error) {
            return false;
        }
    }

    public List<String> cheaperThan(Integer price) throws SQLException {
        List<String> labels = new ArrayList<>();
        try (PreparedStatement query = connection.prepareStatement("SELECT label FROM item WHERE price < ?")) {
            query.setInt(1, price);
            for (ResultSet rows = query.executeQuery(); rows.next();) {
                labels.add(rows.getString(1));
            }
        }
        return labels;
    }

    public int raisePrices(Integer amount) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement("UPDATE item SET price = price + ?")) {
            update.setInt(1, amount);
            return update.executeUpdate();
        }
    }
}
