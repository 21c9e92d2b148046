package dev.jolm.registry.grpc;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.grpc.wire.RegistryGrpc;
import dev.jolm.registry.grpc.wire.Wire;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** One download of a server's whole catalog. */
final class CatalogDownload {
    /** Status codes that indicate a connection problem, and so affect every package. */
    private static final Set<Status.Code> BROKEN =
            EnumSet.of(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED, Status.Code.CANCELLED);

    /**
     * Resource limits for one catalog.
     *
     * @param totalBytes the size of all messages
     * @param graphBytes the size without manifests, which is what stays in memory
     */
    record Limits(Duration time, int entries, long totalBytes, long graphBytes) {
        static final Limits DEFAULT = new Limits(Duration.ofMinutes(5), 500_000, 8L << 30, 128L << 20);
    }

    private final String address;
    private final RegistryGrpc.RegistryBlockingStub server;
    private final DiskSpool spool;
    private final Limits limits;
    private final SourceLocation location;
    private final SortedMap<String, ListedPackageBuilder> packages = new TreeMap<>();
    private final Set<CatalogProblem> problems =
            new TreeSet<>(CatalogProblem.ORDER.thenComparing(CatalogProblem::packageName));
    private long totalBytes;

    CatalogDownload(String address, ManagedChannel channel, DiskSpool spool, Limits limits) {
        this.address = address;
        this.server = RegistryGrpc.newBlockingStub(channel).withDeadlineAfter(limits.time);
        this.spool = spool;
        this.limits = limits;
        this.location = new SourceLocation(address, 0);
    }

    LoadedCatalog run() {
        // Closing the context cancels any unfinished stream.
        try (Context.CancellableContext calls = Context.current().withCancellation()) {
            Context before = calls.attach();
            try {
                listBundles();
                List<CatalogPackage> complete = packages.keySet().stream()
                        .flatMap(name -> complete(name).stream())
                        .toList();
                return new LoadedCatalog(Catalog.of(complete), List.copyOf(problems));
            } finally {
                calls.detach(before);
            }
        } catch (StatusRuntimeException e) {
            throw new RegistryException("cannot read the catalog at " + address + ": " + explain(e.getStatus()), e);
        }
    }

    private void listBundles() {
        int entries = 0;
        long graphBytes = 0;
        Iterator<Wire.Bundle> stream = server.withInterceptors(ManifestDeduplicator.ask())
                .listBundles(Wire.ListBundlesRequest.getDefaultInstance());
        while (stream.hasNext()) {
            Wire.Bundle listed = stream.next();
            totalBytes += listed.getSerializedSize();
            graphBytes +=
                    listed.toBuilder().clearCsvJson().clearObject().build().getSerializedSize();
            within(++entries, limits.entries, "channel entries");
            within(totalBytes, limits.totalBytes, "bytes");
            within(graphBytes, limits.graphBytes, "bytes of names and properties");
            packages.computeIfAbsent(
                            listed.getPackageName(),
                            name -> new ListedPackageBuilder(name, location, spool, problems::add))
                    .add(listed);
        }
    }

    private Optional<CatalogPackage> complete(String name) {
        try {
            Wire.Package summary = server.getPackage(
                    Wire.GetPackageRequest.newBuilder().setName(name).build());
            return requireNonNull(packages.get(name)).complete(summary, channel -> head(name, channel));
        } catch (StatusRuntimeException e) {
            if (BROKEN.contains(e.getStatus().getCode())) {
                throw e;
            }
            problems.add(CatalogProblem.error(
                    location,
                    name,
                    new MessageWithRemedy(
                            "omitted because the server lists its bundles but cannot describe it: "
                                    + CatalogClient.describe(e.getStatus()),
                            "rebuild the catalog")));
            return Optional.empty();
        }
    }

    /** A package can be installed without this, so a server error loses only the description. */
    private Optional<Wire.Bundle> head(String packageName, String channel) {
        try {
            Wire.Bundle head = server.getBundleForChannel(Wire.GetBundleInChannelRequest.newBuilder()
                    .setPkgName(packageName)
                    .setChannelName(channel)
                    .build());
            totalBytes += head.getSerializedSize();
            within(totalBytes, limits.totalBytes, "bytes");
            return Optional.of(head);
        } catch (StatusRuntimeException e) {
            if (BROKEN.contains(e.getStatus().getCode())) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private void within(long used, long limit, String unit) {
        if (used > limit) {
            throw new RegistryException("the catalog at " + address + " has more than the limit of " + limit + " "
                    + unit + "; split it into several catalogs");
        }
    }

    private String explain(Status status) {
        return switch (status.getCode()) {
            case DEADLINE_EXCEEDED ->
                "it took more than " + limits.time.toSeconds() + " s; check the server's load, or split the catalog";
            case UNIMPLEMENTED -> "the server does not implement the catalog API; check the address";
            case RESOURCE_EXHAUSTED ->
                CatalogClient.describe(status) + "; give large bundles an image instead of inline manifests";
            default -> CatalogClient.describe(status) + "; check the catalog server and its log";
        };
    }
}
