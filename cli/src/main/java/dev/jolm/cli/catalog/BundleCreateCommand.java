package dev.jolm.cli.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.create.BundleChannels;
import dev.jolm.client.create.BundleCreator;
import dev.jolm.engine.create.BundleRequest;
import dev.jolm.engine.create.CreationFinding;
import dev.jolm.engine.create.GeneratedBundle;
import dev.jolm.engine.create.ObjectPattern;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "create",
        sortOptions = false,
        description = {
            "Create a bundle from manifests, a Kustomize folder or a Helm chart, and check it.",
            "Run it again to regenerate the bundle; hand-written metadata is kept.",
            "Exits 1 and writes nothing if an object cannot be carried over."
        })
final class BundleCreateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            arity = "1..*",
            paramLabel = "SOURCE",
            description =
                    "A manifest file or folder, - for standard input, a Kustomize folder, or a Helm chart as a folder or .tgz.")
    List<String> sources = new ArrayList<>();

    @Option(names = "--package", required = true, paramLabel = "NAME", description = "The package's name.")
    String packageName = "";

    @Option(
            names = "--version",
            required = true,
            paramLabel = "VERSION",
            description = "The release's version, such as 1.2.3.")
    String version = "";

    @Option(
            names = "--out",
            required = true,
            paramLabel = "DIR",
            description = "A new directory, or a bundle to regenerate.")
    Path out = Path.of("");

    @Option(
            names = "--channel",
            split = ",",
            paramLabel = "NAME",
            description = "The release's channels. Default: those of the earlier bundle, or stable.")
    List<String> channels = new ArrayList<>();

    @Option(
            names = "--default-channel",
            paramLabel = "NAME",
            description = "The package's default channel. Default: that of the earlier bundle, or the first.")
    String defaultChannel = "";

    @Option(
            names = "--previous",
            paramLabel = "BUNDLE",
            description =
                    "The directory of the release that this one replaces. Its hand-written metadata carries over.")
    @Nullable
    Path previous;

    @Option(
            names = "--replaces",
            paramLabel = "RELEASE",
            description =
                    "The version or CSV that this release replaces, or '' for none. Default: an older one in --previous or --out.")
    @Nullable
    String replaces;

    @Option(
            names = "--skips",
            split = ",",
            paramLabel = "RELEASE",
            description = "Versions or CSVs that upgrade straight to this release.")
    List<String> skips = new ArrayList<>();

    @Option(
            names = "--skip-range",
            paramLabel = "RANGE",
            description = "The same as a range, such as '>=1.0.0 <1.2.0'.")
    String skipRange = "";

    @Option(
            names = "--install-mode",
            split = ",",
            paramLabel = "MODE",
            description = "The supported install modes, of ${COMPLETION-CANDIDATES}. Default: derived.")
    List<InstallMode> installModes = new ArrayList<>();

    @Option(
            names = "--api-resource",
            paramLabel = "PLURAL.VERSION.GROUP=KIND",
            description = "A resource that an APIService serves. Repeatable.")
    Map<String, String> apiResources = new LinkedHashMap<>();

    @Option(
            names = "--omit",
            split = ",",
            paramLabel = "KIND[/NAME]",
            description = "Leave these objects out. NAME can contain *.")
    List<String> omit = new ArrayList<>();

    @Option(
            names = "--keep",
            split = ",",
            paramLabel = "KIND[/NAME]",
            description = "Carry these objects over, although that publishes a Secret or widens their effect.")
    List<String> keep = new ArrayList<>();

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description =
                    "The namespace that the source is written or rendered for. Default: that of its Deployments; for a chart, PACKAGE-system.")
    String namespace = "";

    @Mixin
    HelmChartOptions helm = new HelmChartOptions();

    @Mixin
    OutputFormatOption output = new OutputFormatOption();

    /** The {@code -o json} output. */
    record Result(
            String out,
            boolean written,
            String csv,
            String replaces,
            Set<InstallMode> installModes,
            List<String> relatedImages,
            @JsonInclude(JsonInclude.Include.ALWAYS) List<Finding> findings) {}

    record Finding(String level, String object, String message, String remedy) {}

    BundleCreateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        GeneratedBundle bundle = new BundleCreator(
                        request(),
                        new BundleChannels(
                                channels.stream()
                                        .map(String::strip)
                                        .filter(name -> !name.isEmpty())
                                        .toList(),
                                defaultChannel),
                        helm.settings(packageName, namespace),
                        out,
                        Optional.ofNullable(previous))
                .create(sources, System.in);
        // Errors come last, so that they stay visible in a terminal.
        List<CreationFinding> findings = bundle.findings().stream()
                .distinct()
                .sorted(Comparator.comparing(CreationFinding::level).reversed())
                .toList();
        findings.forEach(this::print);
        CsvSpec spec = ClusterServiceVersion.of(bundle.csv().json()).spec();
        var result = new Result(
                out.toString(),
                !bundle.hasErrors(),
                bundle.csv().name(),
                spec.replaces(),
                InstallMode.supported(spec.installModes()),
                spec.relatedImages().stream().map(CsvSpec.RelatedImage::image).toList(),
                findings.stream()
                        .map(found ->
                                new Finding(found.level().toString(), found.object(), found.message(), found.remedy()))
                        .toList());
        output.print(terminal, result, () -> print(result));
        return result.written ? check() : ExitCode.FAILED;
    }

    private BundleRequest request() {
        return new BundleRequest(
                packageName,
                Version.parseTolerant(version),
                namespace,
                Optional.ofNullable(replaces).map(this::csvName),
                skips.stream().map(this::csvName).toList(),
                skipRange,
                Set.copyOf(installModes),
                apiResources,
                omit.stream().map(ObjectPattern::parse).toList(),
                keep.stream().map(ObjectPattern::parse).toList());
    }

    private String csvName(String release) {
        return Version.tolerant(release)
                .map(parsed -> BundleRequest.csvName(packageName, parsed))
                .orElse(release);
    }

    private void print(CreationFinding finding) {
        String text = UntrustedTextFormatter.oneLine(finding.toString());
        switch (finding.level()) {
            case ERROR -> terminal.error(text);
            case WARNING -> terminal.warn(text);
            case NOTE -> terminal.note("note: " + text);
        }
    }

    private void print(Result result) {
        if (result.written) {
            terminal.print("Wrote " + result.csv + " to " + out + ", for "
                    + UntrustedTextFormatter.list(result.installModes, InstallMode.values().length)
                    + (result.replaces.isEmpty() ? "." : ". It replaces " + result.replaces + "."));
        } else {
            terminal.note("Nothing was written.");
        }
    }

    /** Runs {@code jolm check} with its defaults, and with its report on stderr. */
    private int check() {
        var check = new CheckCommand(Terminal.plain(terminal.err(), terminal.err()));
        return CommandLine.populateCommand(check, "--", out.toString()).call() == ExitCode.DONE
                ? ExitCode.DONE
                : ExitCode.FAILED;
    }
}
