package dev.jolm.cli.inspect;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.options.NamespaceOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.TablePrinter;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.catalog.PackageSearchIndex;
import dev.jolm.client.catalog.PackageSearchIndex.Query;
import dev.jolm.client.catalog.PackageSearchIndex.SearchResult;
import dev.jolm.client.catalog.PackageSummary;
import dev.jolm.client.catalog.SearchFacet;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "search",
        sortOptions = false,
        description = {
            "Search the catalogs available to a namespace, best match first.",
            "Searches names, keywords, provided kinds, providers, categories and summaries."
        })
public final class SearchCommand implements Callable<Integer> {
    private static final int SUMMARY_WIDTH = 64;
    private static final int VERSION_WIDTH = 20;

    private final Terminal terminal;

    @Parameters(paramLabel = "WORD", description = "A package must match every word. Default: list all packages.")
    List<String> words = new ArrayList<>();

    @Option(
            names = "--category",
            paramLabel = "NAME",
            description = "For example Database. Each of these four filters can be repeated.")
    List<String> categories = new ArrayList<>();

    @Option(names = "--catalog", paramLabel = "NAME", description = "A CatalogSource, as NAME or NAMESPACE/NAME.")
    List<String> catalogs = new ArrayList<>();

    @Option(names = "--provider", paramLabel = "NAME", description = "The operator's publisher.")
    List<String> providers = new ArrayList<>();

    @Option(names = "--capability", paramLabel = "LEVEL", description = "For example 'Auto Pilot'.")
    List<String> capabilities = new ArrayList<>();

    @Mixin
    NamespaceOptions scope;

    @Mixin
    OutputFormatOption output;

    @Mixin
    KubeconfigOptions cluster;

    record Report(
            @JsonInclude(JsonInclude.Include.ALWAYS) List<PackageSummary> packages,
            String suggestion,
            List<String> notes) {}

    SearchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Query query = Query.of(String.join(" ", words))
                .with(SearchFacet.CATEGORY, categories)
                .with(SearchFacet.CATALOG, catalogs)
                .with(SearchFacet.PROVIDER, providers)
                .with(SearchFacet.CAPABILITY, capabilities);
        try (KubeClient kube = cluster.connect()) {
            PackageSearchIndex offers = new PackageApiClient(kube).searchIndex(scope.namespace(kube));
            SearchResult result = offers.search(query);
            output.print(terminal, new Report(result.hits(), result.suggestion(), offers.notes()), () -> {
                offers.notes().forEach(terminal::warn);
                if (result.hits().isEmpty()) {
                    terminal.note(noMatchHint(offers, query, result));
                } else {
                    terminal.print(table(result.hits()));
                }
            });
            return ExitCode.DONE;
        }
    }

    private static TablePrinter table(List<PackageSummary> hits) {
        var table = new TablePrinter("NAME", "VERSION", "CATALOG", "SUMMARY");
        for (PackageSummary hit : hits) {
            boolean deprecated = !hit.deprecation().isEmpty();
            String summary =
                    (deprecated ? "(deprecated) " : "") + (hit.summary().isEmpty() ? hit.displayName() : hit.summary());
            table.row(
                    hit.name(),
                    UntrustedTextFormatter.shorten(hit.version(), VERSION_WIDTH),
                    hit.catalog(),
                    new TablePrinter.Cell(
                            deprecated ? TextStyle.WARNING : TextStyle.PLAIN,
                            UntrustedTextFormatter.shorten(summary, SUMMARY_WIDTH)));
        }
        return table;
    }

    private static String noMatchHint(PackageSearchIndex offers, Query query, SearchResult result) {
        if (offers.all().isEmpty()) {
            return "No packages are available here; see 'kubectl get catalogsources -A'.";
        }
        if (!result.suggestion().isEmpty()) {
            return "No package matches; did you mean '" + result.suggestion() + "'?";
        }
        for (SearchFacet facet : SearchFacet.values()) {
            List<String> others = result.facets().getOrDefault(facet, List.of()).stream()
                    .filter(count -> count.count() > 0)
                    .map(SearchFacet.Count::value)
                    .toList();
            if (!query.selected(facet).isEmpty() && !others.isEmpty()) {
                return "No package matches; the values for --" + facet.name().toLowerCase(Locale.ROOT) + " are "
                        + UntrustedTextFormatter.list(others, 12) + ".";
            }
        }
        return "No package matches; 'jolm search' lists all " + offers.all().size() + ".";
    }
}
