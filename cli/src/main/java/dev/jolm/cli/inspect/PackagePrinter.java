package dev.jolm.cli.inspect;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.cli.terminal.TablePrinter;
import dev.jolm.client.catalog.PackageDetail;
import dev.jolm.client.catalog.PackageSummary;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Prints a package as text. Without {@code details}, long lists are truncated. */
record PackagePrinter(DescribePrinter printer, PackageDetail found, boolean details) {
    private static final int FEW = 8;
    private static final int DESCRIPTION_WIDTH = 60;

    void print() {
        PackageSummary summary = found.summary();
        printer.heading(summary.displayName() + " " + found.release().version());
        printer.text(summary.summary());
        printer.gap();
        facts(summary);
        channels();
        apis();
        if (details) {
            rules();
            section("Description", found.description());
            section("Examples", found.examples().stream().map(YamlWriter::write).collect(joining("---\n")));
        }
    }

    private void facts(PackageSummary summary) {
        printer.field("Package", summary.name());
        printer.field("Deprecated", found.deprecations());
        printer.field("Release", found.release().name() + ", in channel " + found.channel());
        printer.field(
                "Catalog",
                summary.catalog()
                        + (found.otherCatalogs().isEmpty()
                                ? ""
                                : " (also in " + UntrustedTextFormatter.list(found.otherCatalogs(), most()) + ")"));
        printer.field("Provider", summary.provider());
        printer.field("Categories", String.join(", ", summary.categories()));
        printer.field("Capability level", summary.capability());
        printer.field("Install modes", UntrustedTextFormatter.list(found.installModes(), most()));
        printer.field("Suggested namespace", found.suggestedNamespace());
        printer.field("Kubernetes", found.minKubeVersion().isEmpty() ? "" : found.minKubeVersion() + " or later");
        printer.field(
                "Requires",
                found.release().dependencies().stream()
                        .map(PackageReleasesResponse.Dependency::description)
                        .toList());
        PackageDetail.Permissions declared = found.permissions();
        if (declared != null) {
            printer.field(
                    "RBAC rules",
                    count(declared.cluster()) + " cluster-wide, " + count(declared.namespaced())
                            + " in each target namespace" + (details ? "" : " (--details lists them)"));
        }
        printer.field(
                "Links",
                found.links().stream()
                        .map(CsvSpec.Link::url)
                        .distinct()
                        .limit(most())
                        .toList());
        if (details) {
            printer.field(
                    "Maintainers",
                    found.maintainers().stream()
                            .map(one -> one.name() + " " + one.email())
                            .toList());
            printer.field("Images", found.images());
        }
    }

    private void channels() {
        List<PackageDetail.ChannelDetail> shown = found.channels().stream()
                .sorted(comparing(
                                (PackageDetail.ChannelDetail one) -> !one.name().equals(found.channel()))
                        .thenComparing(one -> !one.isDefault())
                        .thenComparing(
                                one -> Version.tolerant(one.version()).orElse(Version.ZERO), Comparator.reverseOrder()))
                .toList();
        var table = new TablePrinter("CHANNEL", "HEAD", "OTHER VERSIONS");
        shown.stream()
                .limit(most())
                .forEach(channel -> table.row(
                        channel.name()
                                + (channel.isDefault() ? " (default)" : "")
                                + (channel.deprecation().isEmpty() ? "" : " (deprecated)"),
                        channel.version(),
                        UntrustedTextFormatter.list(
                                channel.releases().stream()
                                        .filter(one -> !one.name().equals(channel.head()))
                                        .map(PackageReleasesResponse.Offer::version)
                                        .toList(),
                                details ? most() : FEW / 2)));
        print(table, shown.size());
    }

    private void apis() {
        List<PackageDetail.ProvidedApi> shown =
                found.apis().stream().filter(api -> details || !api.internal()).toList();
        var table = new TablePrinter("KIND", "API VERSION", "DESCRIPTION");
        shown.stream()
                .limit(most())
                .forEach(api -> table.row(
                        api.api().kind(),
                        api.api().apiVersion(),
                        UntrustedTextFormatter.shorten(api.description(), DESCRIPTION_WIDTH)));
        print(table, shown.size());
    }

    private void rules() {
        PackageDetail.Permissions declared = found.permissions();
        if (declared != null) {
            var table = new TablePrinter("SCOPE", "ACCOUNT", "VERBS", "RESOURCES");
            rules(table, "cluster", declared.cluster());
            rules(table, "targets", declared.namespaced());
            print(table, count(declared.cluster()) + count(declared.namespaced()));
        }
    }

    private static void rules(TablePrinter table, String scope, List<CsvSpec.Permission> permissions) {
        for (CsvSpec.Permission permission : permissions) {
            for (CsvSpec.PolicyRule rule : permission.rules()) {
                Stream<String> resources = rule.apiGroups().stream()
                        .map(group -> String.join(",", rule.resources()) + (group.isEmpty() ? "" : " in " + group));
                String named = rule.resourceNames().isEmpty() ? "" : " named " + String.join(",", rule.resourceNames());
                table.row(
                        scope,
                        permission.serviceAccountName(),
                        String.join(",", rule.verbs()),
                        Stream.concat(resources, rule.nonResourceURLs().stream())
                                        .collect(joining("; "))
                                + named);
            }
        }
    }

    private void section(String title, String text) {
        if (!text.isBlank()) {
            printer.heading(title);
            printer.text(text);
        }
    }

    private void print(TablePrinter table, int rows) {
        if (rows > 0) {
            printer.table(table);
            printer.text(rows > most() ? "and " + (rows - most()) + " more (--details lists them)" : "");
        }
    }

    private int most() {
        return details ? Integer.MAX_VALUE : FEW;
    }

    private static int count(List<CsvSpec.Permission> permissions) {
        return permissions.stream()
                .mapToInt(permission -> permission.rules().size())
                .sum();
    }
}
