package dev.jolm.cli.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.convert.BundleDirectoryConverter;
import dev.jolm.client.convert.ConvertedManifestFile;
import dev.jolm.engine.convert.ConversionNote;
import dev.jolm.engine.convert.ConvertedBundle;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "convert", description = "Write a copy of a bundle with removed Kubernetes APIs converted.")
final class BundleConvertCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "SOURCE", description = "A bundle directory, a package directory, or a tree of packages.")
    Path source = Path.of("");

    @Option(
            names = "--out",
            required = true,
            paramLabel = "DIR",
            description = "A new or empty directory for the copy.")
    Path out = Path.of("");

    @Mixin
    OutputFormatOption output = new OutputFormatOption();

    /** The {@code -o json} output. */
    record Result(
            String out,
            @JsonInclude(JsonInclude.Include.ALWAYS) List<ConvertedManifestFile> files) {}

    BundleConvertCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        List<ConvertedManifestFile> files = BundleDirectoryConverter.write(source, out);
        output.print(terminal, new Result(out.toString(), files), () -> files.forEach(this::print));
        if (files.isEmpty()) {
            terminal.note("Nothing needed converting; " + out + " is an unchanged copy.");
        } else {
            terminal.note("Wrote " + out + ", with " + files.size() + (files.size() == 1 ? " file" : " files")
                    + " converted.");
            terminal.warn(ConvertedBundle.CAUTION);
        }
        return ExitCode.DONE;
    }

    private void print(ConvertedManifestFile file) {
        terminal.print(UntrustedTextFormatter.oneLine(file.path()));
        for (ConversionNote conversionNote : file.changes()) {
            conversionNote
                    .details()
                    .forEach(detail -> terminal.print(
                            "  " + UntrustedTextFormatter.oneLine(conversionNote.object() + ": " + detail)));
        }
    }
}
