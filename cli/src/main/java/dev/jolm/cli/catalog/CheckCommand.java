package dev.jolm.cli.catalog;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.PackageFilterOption;
import dev.jolm.cli.terminal.BuildInfo;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.engine.check.CatalogChecker;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.check.report.JsonReportFormatter;
import dev.jolm.engine.check.report.SarifReportFormatter;
import dev.jolm.engine.check.report.TextReportFormatter;
import java.util.ArrayList;
import java.util.Collections;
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
            "Check bundles for install and upgrade problems, without a cluster.",
            "Give a published catalog and a bundle to check the upgrades to that bundle.",
            "Exits 1 if there is an error, or a finding at the level of --fail-on."
        })
public final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = CatalogInputOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Option(
            names = "--kube-version",
            paramLabel = "VERSION",
            description =
                    "The Kubernetes version to check against, such as 1.34. Removed APIs and a lower declared maximum are errors.")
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
            description = "The minimum severity to report: error, warning (the default) or note.")
    FindingSeverity level = FindingSeverity.WARNING;

    @Option(
            names = "--fail-on",
            paramLabel = "LEVEL",
            description = "The minimum severity that exits 1: error (the default), warning or note.")
    FindingSeverity failOn = FindingSeverity.ERROR;

    @Option(names = "--pull", description = "Pull and check the bundles that a catalog names by image.")
    boolean pull;

    @Option(names = "--ignore", paramLabel = "ID", split = ",", description = "Ignore findings with these IDs.")
    List<String> ignored = new ArrayList<>();

    @Mixin
    PackageFilterOption filter;

    @Mixin
    CatalogInputOptions sourceOptions;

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
        // Whatever fails the command is shown.
        FindingSeverity shown = Collections.max(List.of(level, failOn));
        var settings = new CatalogChecker.Settings(
                target(), ignored.stream().map(CheckRule::of).collect(toSet()), shown);
        CheckReport report =
                new SourceChecker(terminal, sourceOptions).check(sources, filter.options(), settings, pull);
        boolean passed = !report.hasAtLeast(failOn);
        switch (format) {
            case text -> TextReportFormatter.lines(report).forEach(terminal::print);
            case json ->
                OutputFormatOption.printJson(
                        terminal, JsonReportFormatter.of(report).put("passed", passed));
            case sarif ->
                OutputFormatOption.printJson(terminal, SarifReportFormatter.of(report, new BuildInfo().version()));
        }
        if (report.unopened() > 0) {
            terminal.note("The catalog refers to " + report.unopened()
                    + " of them by image; to check their manifests, add --pull.");
        }
        if (report.hidden() > 0 && format == Format.text && shown == FindingSeverity.WARNING) {
            terminal.note("Notes are hidden; '--level note' shows " + report.hidden() + " more.");
        }
        if (passed) {
            return ExitCode.DONE;
        }
        return report.bundles() == 0 ? ExitCode.BAD_INPUT : ExitCode.FAILED;
    }

    private Optional<Version> target() {
        return Optional.ofNullable(kubeVersion)
                .map(text -> Version.tolerant(text)
                        .orElseThrow(() -> new InputException(
                                "--kube-version \"" + text + "\" is not a valid version; use the form 1.34 or v1.34.2"))
                        .core());
    }
}
