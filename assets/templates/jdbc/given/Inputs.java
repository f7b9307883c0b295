public class Inputs {
    /** The arguments of each call. The dataset is "few" or "many". */
    static Object[] getInputs(String className, String method, String dataset) {
        return method.equals("cheaperThan") ? new Object[] {10} : new Object[] {5};
    }
}
