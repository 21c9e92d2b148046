package dev.jolm.cli.terminal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.YamlWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The mixin for {@code -o json|yaml}. */
public final class OutputFormatOption {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "Print the result as text (the default), json or yaml, or a preview as markdown.")
    void select(Format selected) {
        if (selected == Format.markdown && !(spec.commandLine().getCommand() instanceof PrintsPreview)) {
            throw new ParameterException(
                    spec.commandLine(),
                    "-o markdown is only for the previews of install, upgrade, approve and rollback; use text, json or yaml");
        }
        format = selected;
    }

    @Spec
    CommandSpec spec;

    private Format format = Format.text;

    /** Marks the commands that accept {@code -o markdown}. */
    public interface PrintsPreview {}

    enum Format {
        text,
        json,
        yaml,
        markdown
    }

    public boolean isText() {
        return format == Format.text;
    }

    public boolean isMarkdown() {
        return format == Format.markdown;
    }

    public boolean isYaml() {
        return format == Format.yaml;
    }

    /**
     * Prints a result in the selected format.
     *
     * @param value a record, list, map or tree
     * @param asText prints it in the text format
     */
    public void print(Terminal terminal, Object value, Runnable asText) {
        switch (format) {
            case text, markdown -> asText.run();
            case json -> printJson(terminal, value);
            case yaml -> terminal.out().print(YamlWriter.write(Json.tree(value)));
        }
    }

    /** Prints a record, list, map or tree as JSON, for a command with its own format option. */
    public static void printJson(Terminal terminal, Object value) {
        terminal.out().println(indented(value));
    }

    private static String indented(Object value) {
        var layout = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator("")
                        .withObjectEmptySeparator(""))
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        try {
            return Json.MAPPER
                    .writer(layout)
                    .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
