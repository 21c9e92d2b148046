package dev.jolm.cli.bundle;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.admin.convert.ConvertedFile;
import dev.jolm.admin.convert.FolderConversion;
import dev.jolm.cli.Exit;
import dev.jolm.cli.terminal.OutputOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.Text;
import dev.jolm.planner.convert.Change;
import dev.jolm.planner.convert.Conversion;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "convert", description = "Write a copy of a bundle that uses no API that Kubernetes has removed.")
final class ConvertCommand implements Callable<Integer> {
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

    ConvertCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        List<ConvertedFile> files = FolderConversion.write(source, out);
        output.print(terminal, new Result(out.toString(), files), () -> files.forEach(this::print));
        if (files.isEmpty()) {
            terminal.note("Nothing needed converting; " + out + " is a plain copy.");
        } else {
            terminal.note("Wrote " + out + ", with " + files.size() + (files.size() == 1 ? " file" : " files")
                    + " converted.");
            terminal.warn(Conversion.CAUTION);
        }
        return Exit.DONE;
    }

    private void print(ConvertedFile file) {
        terminal.print(Text.oneLine(file.path()));
        for (Change change : file.changes()) {
            change.details().forEach(detail -> terminal.print("  " + Text.oneLine(change.object() + ": " + detail)));
        }
    }
}
