public class Desk extends JDBCSubmission {
    int count = "none";
}
