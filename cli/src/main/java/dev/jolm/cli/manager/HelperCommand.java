package dev.jolm.cli.manager;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.DisplayText;
import dev.jolm.api.InputException;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ShutdownSignal;
import dev.jolm.manager.source.pod.CatalogPodSpecs;
import dev.jolm.registry.grpc.CatalogServer;
import dev.jolm.registry.node.BundleTransfer;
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
public final class HelperCommand implements Callable<Integer> {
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
        var address = new InetSocketAddress(CatalogPodSpecs.PORT);
        try (DiskSpool spool = DiskSpool.temporary()) {
            Runnable close = task == Task.bundle
                    ? BundleTransfer.serve(image::bundle, requireNonNull(System.getenv(BundleTransfer.TOKEN)), address)
                            ::close
                    : serve(image.catalog(directory, spool), address)::close;
            try (var stop = new ShutdownSignal()) {
                stop.await();
                close.run();
            }
        }
        return ExitCode.DONE;
    }

    private static CatalogServer serve(LoadedCatalog loaded, InetSocketAddress address) {
        if (loaded.catalog().packages().isEmpty() && !loaded.errors().isEmpty()) {
            throw new InputException(DisplayText.oneLine(DisplayText.list(loaded.errors(), 3)));
        }
        return CatalogServer.start(loaded.catalog(), loaded.customBlobs(), address);
    }
}
