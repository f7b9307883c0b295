package gradus.xquery;

import gradus.core.Json;
import gradus.core.Options;
import gradus.core.Series;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.transform.ErrorListener;
import javax.xml.transform.TransformerException;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.QName;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.Serializer;
import net.sf.saxon.s9api.XQueryCompiler;
import net.sf.saxon.s9api.XQueryEvaluator;
import net.sf.saxon.s9api.XdmNode;

/** Runs each --query on the files that --dataset-N names for it, and reports what it printed. */
public final class RunQueries {
    private final Processor saxon = new Processor(false);
    private final Map<String, XdmNode> documents = new HashMap<>();
    private final Options options;
    private final List<String> queries;

    private RunQueries(Options options) {
        this.options = options;
        queries = options.all("query");
    }

    public static void main(String[] arguments) throws IOException, SaxonApiException {
        Options options = new Options(arguments);
        RunQueries runner = new RunQueries(options);
        runner.load();
        new Series(options).run(runner.queries.size(), runner::run);
    }

    /** Neither reading the datasets nor starting Saxon counts against a query's time. */
    private void load() throws SaxonApiException {
        for (int index = 0; index < queries.size(); index++) {
            for (String name : options.all("dataset-" + index)) {
                if (!documents.containsKey(name)) {
                    documents.put(name, parse(name));
                }
            }
        }
        saxon.newXQueryCompiler().compile("<a>{count(1)}</a>").load().run(saxon.newSerializer(new StringWriter()));
    }

    private XdmNode parse(String name) {
        try {
            return saxon.newDocumentBuilder().build(new File(options.get("data", ""), name));
        } catch (SaxonApiException error) {
            System.err.println("the dataset " + name + " cannot be read: " + error.getMessage().replace('\n', ' '));
            System.exit(1);
            return null;
        }
    }

    private Json run(int index) throws IOException, Series.Failure {
        File file = new File(queries.get(index));
        if (!file.isFile()) {
            throw new Series.Failure("The file " + file + " is missing.");
        }
        Complaints complaints = new Complaints();
        Capped output = new Capped(Integer.parseInt(options.get("max-chars", "")));
        try {
            XQueryCompiler compiler = saxon.newXQueryCompiler();
            compiler.setErrorListener(complaints);
            XQueryEvaluator query = compiler.compile(file).load();
            query.setErrorListener(complaints);
            List<String> datasets = options.all("dataset-" + index);
            for (int i = 0; i < datasets.size(); i++) {
                query.setExternalVariable(new QName("dataset" + i), documents.get(datasets.get(i)));
            }
            Serializer serializer = saxon.newSerializer(output);
            serializer.setOutputProperty(Serializer.Property.OMIT_XML_DECLARATION, "yes");
            query.run(serializer);
        } catch (SaxonApiException error) {
            throw new Series.Failure(output.isFull ? "The query printed more than " + output.limit + " characters."
                    : "The query failed: " + file + (complaints.first == null ? ": " + error.getMessage()
                    : complaints.first));
        }
        return new Json().put("output", output.text);
    }

    private static final class Complaints implements ErrorListener {
        private String first;

        @Override
        public void warning(TransformerException warning) {
            // It costs nothing.
        }

        @Override
        public void error(TransformerException error) {
            int line = error.getLocator() == null ? 0 : error.getLocator().getLineNumber();
            if (first == null) {
                first = (line > 0 ? ", line " + line : "") + ": " + error.getMessage();
            }
        }

        @Override
        public void fatalError(TransformerException error) {
            error(error);
        }
    }

    private static final class Capped extends Writer {
        private final StringBuilder text = new StringBuilder();
        private final int limit;
        private boolean isFull;

        Capped(int limit) {
            this.limit = limit;
        }

        @Override
        public void write(char[] characters, int start, int length) throws IOException {
            isFull |= length > limit - text.length();
            if (isFull) {
                throw new IOException("too much output");
            }
            text.append(characters, start, length);
        }

        @Override
        public void flush() {
            // Nothing is buffered.
        }

        @Override
        public void close() {
            // Nothing is held.
        }
    }
}
