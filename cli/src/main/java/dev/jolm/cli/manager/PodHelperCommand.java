package dev.jolm.cli.manager;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ShutdownSignalHandler;
import dev.jolm.manager.source.pod.CatalogPodRenderer;
import dev.jolm.registry.grpc.GrpcCatalogServer;
import dev.jolm.registry.node.BundleHttpTransfer;
import dev.jolm.registry.node.IdleContainer;
import dev.jolm.registry.oci.MountedImage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "helper",
        hidden = true,
        description = "Runs in the helper pods that the manager uses to pull an image through a node.")
public final class PodHelperCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "prepare|catalog|bundle")
    Task task = Task.prepare;

    @Parameters(index = "1", arity = "0..1", paramLabel = "DIR", description = "The catalog directory in the image.")
    String directory = "";

    enum Task {
        prepare,
        catalog,
        bundle
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!Files.isDirectory(Path.of(IdleContainer.SHARED))) {
            throw new InputException("this command runs only in pods that the manager creates; see 'jolm run --help'");
        }
        if (task == Task.prepare) {
            IdleContainer.prepare();
            return ExitCode.DONE;
        }
        var image = new MountedImage(IdleContainer.awaitRoot(), Path.of(System.getProperty("java.io.tmpdir"), "image"));
        var address = new InetSocketAddress(CatalogPodRenderer.PORT);
        try (DiskSpool spool = DiskSpool.temporary()) {
            Runnable close = task == Task.bundle
                    ? BundleHttpTransfer.serve(
                            image::bundle, requireNonNull(System.getenv(BundleHttpTransfer.TOKEN)), address)::close
                    : serve(image.catalog(directory, spool), address)::close;
            try (var stop = new ShutdownSignalHandler()) {
                stop.await();
                close.run();
            }
        }
        return ExitCode.DONE;
    }

    private static GrpcCatalogServer serve(CatalogLoadResult loaded, InetSocketAddress address) {
        if (loaded.catalog().packages().isEmpty() && !loaded.errors().isEmpty()) {
            throw new InputException(UntrustedTextFormatter.oneLine(UntrustedTextFormatter.list(loaded.errors(), 3)));
        }
        return GrpcCatalogServer.start(loaded.catalog(), loaded.customBlobs(), address);
    }
}
