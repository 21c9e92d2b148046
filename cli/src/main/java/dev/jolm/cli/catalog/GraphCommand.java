package dev.jolm.cli.catalog;

import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.graph.Notation;
import dev.jolm.catalog.graph.UpgradeGraph;
import dev.jolm.cli.Exit;
import dev.jolm.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "graph", description = "Draw the upgrade graph of each channel.")
final class GraphCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = SourceOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Option(
            names = {"-o", "--output", "--format"},
            paramLabel = "FORMAT",
            description = "mermaid (the default) or dot.")
    Notation notation = Notation.mermaid;

    @Mixin
    PackageFilter filter;

    @Mixin
    ChannelFilter channels;

    @Mixin
    SourceOptions sourceOptions;

    GraphCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (Spool spool = Spool.temporary()) {
            Catalog catalog = sourceOptions
                    .load(terminal, sources, filter.options(), spool)
                    .catalog();
            terminal.out()
                    .print(notation.draw(channels.choose(catalog, filter).stream()
                            .map(chosen -> UpgradeGraph.of(chosen.owner(), chosen.channel()))
                            .toList()));
            return Exit.DONE;
        }
    }
}
