package dev.jolm.cli.catalog;

import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.graph.UpgradeGraph;
import dev.jolm.catalog.graph.UpgradeGraphFormat;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.ChannelFilterOption;
import dev.jolm.cli.options.PackageFilterOption;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "graph", description = "Draw the upgrade graph of each channel.")
final class CatalogGraphCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = CatalogInputOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Option(
            names = {"-o", "--output", "--format"},
            paramLabel = "FORMAT",
            description = "mermaid (the default) or dot.")
    UpgradeGraphFormat notation = UpgradeGraphFormat.mermaid;

    @Mixin
    PackageFilterOption filter;

    @Mixin
    ChannelFilterOption channels;

    @Mixin
    CatalogInputOptions sourceOptions;

    CatalogGraphCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (DiskSpool spool = DiskSpool.temporary()) {
            Catalog catalog = sourceOptions
                    .load(terminal, sources, filter.options(), spool)
                    .catalog();
            terminal.out()
                    .print(notation.draw(channels.choose(catalog, filter).stream()
                            .map(chosen -> UpgradeGraph.of(chosen.owner(), chosen.channel()))
                            .toList()));
            return ExitCode.DONE;
        }
    }
}
