package dev.jolm.cli.catalog;

import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.client.create.HelmSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that are passed on to {@code helm template}. */
final class HelmChartOptions {
    @Option(
            names = {"-f", "--values"},
            paramLabel = "FILE",
            description = "A file of values for the chart. Repeatable.")
    List<String> values = new ArrayList<>();

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A value for the chart, as in helm. Repeatable.")
    List<String> set = new ArrayList<>();

    @Option(names = "--set-string", paramLabel = "KEY=VALUE", description = "Like --set, but always a string.")
    List<String> setString = new ArrayList<>();

    @Option(
            names = "--api-versions",
            paramLabel = "API",
            description = "An API that the chart may take as served. Repeatable.")
    List<String> apiVersions = new ArrayList<>();

    @Option(
            names = "--kube-version",
            paramLabel = "VERSION",
            description = "The Kubernetes version to render the chart for.")
    @Nullable
    String kubeVersion;

    @Option(
            names = "--release-name",
            paramLabel = "NAME",
            description = "The chart's release name. Default: the package's.")
    @Nullable
    String releaseName;

    /** @param namespace empty for the default, a name that the chart is unlikely to use for anything else */
    HelmSettings settings(String packageName, String namespace) {
        if (values.contains("-")) {
            throw new InputException(
                    "--values cannot be standard input, because the chart is rendered twice",
                    "save the values in a file");
        }
        List<String> flags = new ArrayList<>();
        values.forEach(value -> flags.add("--values=" + value));
        set.forEach(value -> flags.add("--set=" + value));
        setString.forEach(value -> flags.add("--set-string=" + value));
        apiVersions.forEach(value -> flags.add("--api-versions=" + value));
        if (kubeVersion != null) {
            flags.add("--kube-version=" + kubeVersion);
        }
        return new HelmSettings(
                Objects.requireNonNullElse(releaseName, packageName),
                namespace.isEmpty() ? Labels.value(packageName + "-system") : namespace,
                flags);
    }
}
