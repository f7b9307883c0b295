package gradus.core;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.SimpleJavaFileObject;

/** A source file, less any byte-order mark, and the words for the compiler's remarks on it. */
final class Source extends SimpleJavaFileObject {
    private final Path path;
    private final String text;
    private final boolean isHidden;

    Source(Path path, Charset charset, boolean isHidden) throws IOException {
        super(path.toUri(), Kind.SOURCE);
        String content = new String(Files.readAllBytes(path), charset);
        this.path = path;
        this.text = content.startsWith("\ufeff") ? content.substring(1) : content;
        this.isHidden = isHidden;
    }

    @Override
    public String getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    @Override
    public String getName() {
        return path.toString();
    }

    /** As javac's, but the first line says which symbol is missing, as it may be shown alone. */
    static String describe(Diagnostic<?> remark) {
        String kind = remark.getKind() == Diagnostic.Kind.ERROR ? "error: " : "warning: ";
        String message = kind + remark.getMessage(Locale.ROOT)
                .replaceFirst("\n\\s*symbol:\\s*", ": ").replaceFirst("\n\\s*location:\\s*", ", in ");
        if (!(remark.getSource() instanceof Source)) {
            return message;
        }
        Source source = (Source) remark.getSource();
        return source.path + ":" + Math.max(remark.getLineNumber(), 1) + ": " + message
                + source.quote((int) remark.getPosition());
    }

    private String quote(int position) {
        if (isHidden || position < 0 || position > text.length()) {
            return "";
        }
        int start = text.lastIndexOf('\n', position - 1) + 1;
        String line = text.substring(start).lines().findFirst().orElse("");
        return "\n" + line + "\n" + text.substring(start, position).replaceAll("[^\t]", " ") + "^";
    }
}
