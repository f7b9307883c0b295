package gradus.coverage;

import gradus.core.Options;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.tools.ExecFileLoader;
import org.jacoco.report.DirectorySourceFileLocator;
import org.jacoco.report.FileMultiReportOutput;
import org.jacoco.report.IReportVisitor;
import org.jacoco.report.MultiReportVisitor;
import org.jacoco.report.MultiSourceFileLocator;
import org.jacoco.report.csv.CSVFormatter;
import org.jacoco.report.html.HTMLFormatter;

/**
 * Prints JaCoCo's CSV report on the classes in OUTPUT/main, and writes its pages. Standard error
 * names the files that this JaCoCo cannot read.
 */
public final class Report {
    private static final int TAB_WIDTH = 4;

    private Report() {
    }

    public static void main(String[] arguments) throws IOException {
        Options options = new Options(arguments);
        File output = new File(options.get("output", ""));
        ExecFileLoader run = new ExecFileLoader();
        run.load(new File(output, "coverage.exec"));
        CoverageBuilder coverage = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(run.getExecutionDataStore(), coverage);
        for (Path file : Options.filesIn(output.toPath().resolve("main"))) {
            try {
                analyzer.analyzeAll(file.toFile());
            } catch (IOException tooNew) {
                System.err.println(file.getFileName());
            }
        }

        MultiSourceFileLocator sources = new MultiSourceFileLocator(TAB_WIDTH);
        for (String folder : options.all("source")) {
            sources.add(new DirectorySourceFileLocator(new File(folder), "UTF-8", TAB_WIDTH));
        }
        List<IReportVisitor> formats = new ArrayList<>(List.of(new CSVFormatter().createVisitor(System.out)));
        for (String folder : options.all("html")) {
            formats.add(new HTMLFormatter().createVisitor(new FileMultiReportOutput(new File(folder))));
        }
        IReportVisitor report = new MultiReportVisitor(formats);
        report.visitInfo(run.getSessionInfoStore().getInfos(), run.getExecutionDataStore().getContents());
        report.visitBundle(coverage.getBundle("Coverage"), sources);
        report.visitEnd();
    }
}
