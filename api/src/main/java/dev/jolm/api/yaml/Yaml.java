package dev.jolm.api.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.InterruptChecks;
import dev.jolm.api.Json;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.memory.ParseMemoryScope;
import dev.jolm.api.yaml.ParseMemoryLimiter.Syntax;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.scanner.ScannerException;

/**
 * Reads a stream of YAML documents or of JSON objects; the content decides which. Empty documents are skipped. Invalid
 * input causes an {@link InputException} that names the file and line.
 */
public final class Yaml {
    private static final int MAX_DEPTH = 250;
    private static final int MAX_LEADING_WHITESPACE = 1 << 16;

    private interface Content {
        InputStream open() throws IOException;
    }

    private interface Parse {
        void run() throws IOException;
    }

    private Yaml() {}

    public static List<YamlDocument> read(Path file) {
        return read(file, file.toString(), new ParseMemoryLimiter("a file"));
    }

    /** {@code name} identifies the file in messages. Files that are held in memory together share a budget. */
    public static List<YamlDocument> read(Path file, String name, ParseMemoryLimiter budget) {
        List<YamlDocument> documents = new ArrayList<>();
        forEach(() -> interruptible(file), name, budget, documents::add);
        return documents;
    }

    public static List<YamlDocument> read(String text, String name) {
        return read(text.getBytes(UTF_8), name, new ParseMemoryLimiter("a file"));
    }

    public static List<YamlDocument> read(byte[] content, String name, ParseMemoryLimiter budget) {
        List<YamlDocument> documents = new ArrayList<>();
        forEach(() -> new ByteArrayInputStream(content), name, budget, documents::add);
        return documents;
    }

    /** Holds one document in memory at a time. {@code name} identifies the file in messages. */
    public static void forEach(Path file, String name, Consumer<YamlDocument> action) {
        var budget = new ParseMemoryLimiter("a document");
        try (ParseMemoryScope scope = ParseMemoryScope.open()) {
            forEach(() -> interruptible(file), name, budget, action.andThen(done -> {
                budget.reset();
                scope.release();
            }));
        }
    }

    /** Like {@link Json#parse}, with size and depth limits for text that a server sent. */
    public static JsonNode json(String text, String name, ParseMemoryLimiter budget) {
        try (ParseMemoryScope scope = ParseMemoryScope.join();
                JsonParser parser = Json.MAPPER.createParser(budget.meter(new StringReader(text), name, Syntax.JSON))) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue() || token.isStructStart()) {
                    budget.chargeValue(0);
                    checkDepth(parser.getParsingContext().getNestingDepth() - 1, () -> new SourceLocation(name, 0));
                }
            }
            return Json.parse(text);
        } catch (IOException e) {
            throw new InputException(
                    name + " is not valid JSON: "
                            + (e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage()),
                    e);
        }
    }

    /** Parses one object from text that is known to be YAML, such as a constant in the source. */
    public static ObjectNode object(String text) {
        List<YamlDocument> documents = new ArrayList<>();
        Content content = () -> new ByteArrayInputStream(text.getBytes(UTF_8));
        withInputErrors("text", () -> readYaml(content, "text", new ParseMemoryLimiter("a file"), 0, documents::add));
        return (ObjectNode) documents.get(0).json();
    }

    private static void forEach(
            Content content, String name, ParseMemoryLimiter budget, Consumer<YamlDocument> action) {
        // Concatenated JSON objects are not valid YAML, and the formats of catalogs and bundles ignore file extensions.
        withInputErrors(name, () -> {
            if (startsLikeJson(content)) {
                readJson(content, name, budget, action);
            } else {
                readYaml(content, name, budget, 0, action);
            }
        });
    }

    /** Only for files: an exception while a constant is parsed would leave its class unusable. */
    private static InputStream interruptible(Path file) throws IOException {
        return new FilterInputStream(Files.newInputStream(file)) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                InterruptChecks.check();
                return in.read(into, offset, length);
            }
        };
    }

    private static void withInputErrors(String name, Parse parse) {
        try (ParseMemoryScope scope = ParseMemoryScope.join()) {
            parse.run();
        } catch (MarkedYAMLException e) {
            String context = e.getContext() == null ? "" : " " + e.getContext();
            throw new InputException(
                    new SourceLocation(name, e.getProblemMark().getLine() + 1),
                    "not valid YAML: " + e.getProblem() + context,
                    "check the indentation and quoting here");
        } catch (YAMLException e) {
            throw e.getCause() instanceof IOException cause
                    ? unreadable(name, cause)
                    : InputException.about(name, new MessageWithRemedy("not valid YAML: " + e.getMessage()), e);
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
            throw new InputException(
                    new SourceLocation(name, Math.max(line, 0)), "not valid JSON: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    private static boolean startsLikeJson(Content content) throws IOException {
        try (Reader reader = new UnicodeReader(content.open())) {
            int first = reader.read();
            for (int blanks = 0; Character.isWhitespace(first) && blanks < MAX_LEADING_WHITESPACE; blanks++) {
                first = reader.read();
            }
            return first == '{';
        }
    }

    private static void readJson(Content content, String name, ParseMemoryLimiter budget, Consumer<YamlDocument> action)
            throws IOException {
        int delivered = 0;
        try (JsonParser parser =
                Json.MAPPER.createParser(budget.meter(new UnicodeReader(content.open()), name, Syntax.JSON))) {
            for (; parser.nextToken() != null; delivered++) {
                action.accept(new JsonDocumentReader(parser, name, budget).read());
            }
        } catch (JsonProcessingException notJson) {
            // YAML in flow style starts with a brace too, and JSON objects may be separated by "---". Kubernetes
            // accepts both.
            try {
                readYaml(content, name, budget, delivered, action);
            } catch (YAMLException notYaml) {
                throw notJson;
            }
        }
    }

    private static void readYaml(
            Content content, String name, ParseMemoryLimiter budget, int skipped, Consumer<YamlDocument> action)
            throws IOException {
        var options = new LoaderOptions();
        // ParseMemoryLimiter enforces the size limits instead.
        options.setCodePointLimit(Integer.MAX_VALUE);
        try (Reader reader = budget.meter(new UnicodeReader(content.open()), name, Syntax.YAML)) {
            var text = new LongLineStreamReader(reader);
            var parser = new ParserImpl(text, options) {
                @Override
                public Event getEvent() {
                    try {
                        return super.getEvent();
                    } catch (IllegalArgumentException e) {
                        // The scanner does not validate the digits of an escape sequence before it converts them.
                        throw new ScannerException(null, null, "invalid escape sequence", text.getMark());
                    }
                }
            };
            int seen = 0;
            for (Event event = parser.getEvent(); !event.is(Event.ID.StreamEnd); event = parser.getEvent()) {
                if (event.is(Event.ID.DocumentStart)) {
                    YamlDocument document = new YamlDocumentReader(parser, name, budget).read();
                    text.shrink();
                    if (!document.json().isNull() && ++seen > skipped) {
                        action.accept(document);
                    }
                }
            }
        }
    }

    static void checkDepth(int depth, Supplier<SourceLocation> where) {
        if (depth > MAX_DEPTH) {
            throw new InputException(where.get(), "values are nested more than " + MAX_DEPTH + " deep", "flatten them");
        }
    }

    private static InputException unreadable(String name, IOException cause) {
        MessageWithRemedy problem;
        if (cause instanceof CharacterCodingException) {
            problem = new MessageWithRemedy("not UTF-8 text", "save it as UTF-8");
        } else if (cause instanceof NoSuchFileException) {
            problem = new MessageWithRemedy("no such file", "check the path");
        } else if (cause instanceof AccessDeniedException) {
            problem = new MessageWithRemedy("permission denied", "make the file readable");
        } else {
            problem = new MessageWithRemedy("cannot be read: " + cause.getMessage());
        }
        return InputException.about(name, problem, cause);
    }
}
