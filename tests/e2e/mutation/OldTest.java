package lab;

public class OldTest {
    @org.junit.Test(timeout = 600_000)
    public void ends() {
        Unruly.spinWatched(false);
    }
}
