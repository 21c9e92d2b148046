package dev.jolm.cli;

import static java.util.stream.Collectors.toSet;

import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Spool;
import dev.jolm.check.Check;
import dev.jolm.check.finding.Level;
import dev.jolm.check.finding.Report;
import dev.jolm.check.finding.Rule;
import dev.jolm.check.report.JsonReport;
import dev.jolm.check.report.SarifReport;
import dev.jolm.check.report.TextReport;
import dev.jolm.cli.catalog.PackageFilter;
import dev.jolm.cli.catalog.SourceOptions;
import dev.jolm.cli.terminal.OutputOption;
import dev.jolm.cli.terminal.Progress;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.InputException;
import dev.jolm.model.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = {
            "Find what would fail when bundles are installed or upgraded, with no cluster.",
            "Exits 1 if there is an error; warnings and notes do not count."
        })
final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = SourceOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Option(
            names = "--kube-version",
            paramLabel = "VERSION",
            description = "The Kubernetes to check for, such as 1.34. APIs that it lacks are then errors.")
    @Nullable
    String kubeVersion;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "Print the findings as text (the default), json or sarif.")
    Format format = Format.text;

    @Option(
            names = "--level",
            paramLabel = "LEVEL",
            description = "The least to report: error, warning (the default) or note.")
    Level level = Level.WARNING;

    @Option(names = "--ignore", paramLabel = "ID", split = ",", description = "Silence the findings with these ids.")
    List<String> ignored = new ArrayList<>();

    @Mixin
    PackageFilter filter;

    @Mixin
    SourceOptions sourceOptions;

    enum Format {
        text,
        json,
        sarif
    }

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Report report = run(new Check(
                new Check.Settings(target(), ignored.stream().map(Rule::of).collect(toSet()), level)));
        switch (format) {
            case text -> TextReport.lines(report).forEach(terminal::print);
            case json -> OutputOption.printJson(terminal, JsonReport.of(report));
            case sarif -> OutputOption.printJson(terminal, SarifReport.of(report, new Build().version()));
        }
        if (report.unopened() > 0) {
            terminal.note("The catalog names " + report.unopened()
                    + " of them by image; to check their manifests, name those images as sources.");
        }
        if (report.hidden() > 0 && format == Format.text && level == Level.WARNING) {
            terminal.note("Advice is hidden; '--level note' shows " + report.hidden() + " more.");
        }
        if (report.passed()) {
            return Exit.DONE;
        }
        return report.bundles() == 0 ? Exit.BAD_INPUT : Exit.FAILED;
    }

    private Report run(Check check) {
        try (Spool spool = Spool.temporary()) {
            LoadedCatalog loaded = sourceOptions
                    .inliningImages()
                    .inspect(terminal, sources, filter.options().withObserver(check), spool);
            try (Progress progress = terminal.progress("Checking packages")) {
                return check.finish(loaded, progress::update);
            }
        }
    }

    private Optional<Version> target() {
        return Optional.ofNullable(kubeVersion)
                .map(text -> Version.tolerant(text)
                        .orElseThrow(() -> new InputException(
                                "--kube-version \"" + text + "\" is not a version; write it as 1.34 or v1.34.2"))
                        .core());
    }
}
