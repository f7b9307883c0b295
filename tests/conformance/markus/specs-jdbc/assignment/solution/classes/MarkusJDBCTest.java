public class MarkusJDBCTest {
    private static Object[] getInputs(String className, String methodName, String datasetName) {
        switch (className + "." + methodName) {
        case "Desk.since":
            return new Object[] {datasetName.equals("large") ? 2010 : 2000};
        case "Desk.lend":
            return new Object[] {"Atlas"};
        default:
            return new Object[0];
        }
    }
}
