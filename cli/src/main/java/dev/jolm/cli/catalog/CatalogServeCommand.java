package dev.jolm.cli.catalog;

import dev.jolm.api.InputException;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.PackageFilterOption;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ShutdownSignalHandler;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.grpc.GrpcCatalogServer;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        sortOptions = false,
        description = {"Serve a catalog over gRPC until stopped.", "The catalog is read once, before the port opens."})
final class CatalogServeCommand implements Callable<Integer> {
    private static final int LAST_PORT = 65_535;

    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = CatalogInputOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Option(names = "--port", paramLabel = "PORT", description = "0 picks a free port. Default: ${DEFAULT-VALUE}.")
    int port = 50_051;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "Default: 127.0.0.1. With 0.0.0.0, anyone who can reach this machine can read the catalog.")
    String listen = "127.0.0.1";

    @Mixin
    PackageFilterOption filter;

    @Mixin
    CatalogInputOptions sourceOptions;

    CatalogServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        InetSocketAddress address = address();
        try (DiskSpool spool = DiskSpool.temporary()) {
            CatalogLoadResult loaded = sourceOptions.load(terminal, sources, filter.options(), spool);
            try (var stop = new ShutdownSignalHandler();
                    var server = GrpcCatalogServer.start(loaded.catalog(), loaded.customBlobs(), address)) {
                terminal.print("Serving " + CatalogStatistics.of(loaded).content() + " at " + server.address());
                terminal.flush();
                stop.await();
            }
        }
        return ExitCode.DONE;
    }

    private InetSocketAddress address() {
        if (port < 0 || port > LAST_PORT) {
            throw new InputException("--port must be from 1 to " + LAST_PORT + ", or 0 for any free port");
        }
        var address = new InetSocketAddress(listen, port);
        if (address.isUnresolved()) {
            throw new InputException("--listen '" + listen
                    + "' is not an address of this machine; use one such as 0.0.0.0, and set the port with --port");
        }
        return address;
    }
}
