package gradus.core;

import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** A test for each JUnit that must fail. When one passes, JUnit has been tampered with. */
public final class Canaries implements TestExecutionListener {
    private boolean hasPassed;

    private Canaries() {
    }

    public static boolean fail(Launcher launcher) {
        Canaries canaries = new Canaries();
        launcher.execute(LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(Four.class), DiscoverySelectors.selectClass(Five.class))
                .build(), canaries);
        return !canaries.hasPassed;
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        hasPassed |= test.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
    }

    public static final class Four {
        @org.junit.Test
        public void differs() {
            org.junit.Assert.assertEquals(1, 2);
        }
    }

    static final class Five {
        @org.junit.jupiter.api.Test
        void differs() {
            org.junit.jupiter.api.Assertions.assertEquals(1, 2);
        }
    }
}
