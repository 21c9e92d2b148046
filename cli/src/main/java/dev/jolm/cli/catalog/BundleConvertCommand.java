package dev.jolm.cli.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.api.DisplayText;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.convert.ConvertedFile;
import dev.jolm.client.convert.DirectoryConverter;
import dev.jolm.engine.convert.ConversionNote;
import dev.jolm.engine.convert.ConvertedBundle;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "convert", description = "Write a copy of a bundle that uses no API that Kubernetes has removed.")
final class BundleConvertCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "SOURCE", description = "The folder of a bundle, of a package, or of a tree of packages.")
    Path source = Path.of("");

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "A new or empty folder for the copy.")
    Path out = Path.of("");

    @Mixin
    OutputOption output = new OutputOption();

    /** What {@code -o json} shows. */
    record Result(
            String out,
            @JsonInclude(JsonInclude.Include.ALWAYS) List<ConvertedFile> files) {}

    BundleConvertCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        List<ConvertedFile> files = DirectoryConverter.write(source, out);
        output.print(terminal, new Result(out.toString(), files), () -> files.forEach(this::print));
        if (files.isEmpty()) {
            terminal.note("Nothing needed converting; " + out + " is a plain copy.");
        } else {
            terminal.note("Wrote " + out + ", with " + files.size() + (files.size() == 1 ? " file" : " files")
                    + " converted.");
            terminal.warn(ConvertedBundle.CAUTION);
        }
        return ExitCode.DONE;
    }

    private void print(ConvertedFile file) {
        terminal.print(DisplayText.oneLine(file.path()));
        for (ConversionNote conversionNote : file.changes()) {
            conversionNote
                    .details()
                    .forEach(detail ->
                            terminal.print("  " + DisplayText.oneLine(conversionNote.object() + ": " + detail)));
        }
    }
}
