package dev.jolm.registry.grpc;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.MinimumTransferRate;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.TransferRateEnforcer;
import dev.jolm.registry.grpc.wire.RegistryGrpc;
import dev.jolm.registry.grpc.wire.Wire;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** One download of a server's whole catalog. */
final class GrpcCatalogDownloader {
    /** Status codes that indicate a connection problem, and so affect every package. */
    private static final Set<Status.Code> BROKEN =
            EnumSet.of(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED, Status.Code.CANCELLED);

    /**
     * Resource limits for one catalog.
     *
     * @param totalBytes the size of all messages
     * @param graphBytes the size without manifests, which is what stays in memory
     */
    record Limits(MinimumTransferRate rate, int entries, long totalBytes, long graphBytes) {
        /** The window is longer than a registry's, because an SQLite index runs a large query before it answers. */
        static final Limits DEFAULT = new Limits(MinimumTransferRate.DEFAULT.times(2), 500_000, 8L << 30, 128L << 20);
    }

    private final String address;
    private final Channel server;
    private final TransferRateEnforcer meter;
    private final DiskSpool spool;
    private final Limits limits;
    private final SourceLocation location;
    private final SortedMap<String, ListedPackageBuilder> packages = new TreeMap<>();
    private final Set<CatalogProblem> problems =
            new TreeSet<>(CatalogProblem.ORDER.thenComparing(CatalogProblem::packageName));
    private long totalBytes;

    GrpcCatalogDownloader(String address, ManagedChannel channel, DiskSpool spool, Limits limits) {
        this.address = address;
        this.server = channel;
        this.meter = new TransferRateEnforcer(limits.rate);
        this.spool = spool;
        this.limits = limits;
        this.location = new SourceLocation(address, 0);
    }

    CatalogLoadResult run() {
        try (var stream = new MinimumRateGrpcCall<>(
                ClientInterceptors.intercept(server, ManifestDeduplicationInterceptor.ask()),
                RegistryGrpc.getListBundlesMethod(),
                Wire.ListBundlesRequest.getDefaultInstance(),
                meter)) {
            listBundles(stream);
            List<CatalogPackage> complete = packages.keySet().stream()
                    .flatMap(name -> complete(name).stream())
                    .toList();
            return new CatalogLoadResult(Catalog.of(complete), List.copyOf(problems));
        } catch (StatusRuntimeException e) {
            throw new RegistryException("cannot read the catalog at " + address + ": " + explain(e.getStatus()), e);
        }
    }

    private void listBundles(MinimumRateGrpcCall<Wire.Bundle> stream) {
        int entries = 0;
        long graphBytes = 0;
        for (Optional<Wire.Bundle> next = stream.next(); next.isPresent(); next = stream.next()) {
            Wire.Bundle listed = next.get();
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
            Wire.Package summary = MinimumRateGrpcCall.unary(
                    server,
                    RegistryGrpc.getGetPackageMethod(),
                    Wire.GetPackageRequest.newBuilder().setName(name).build(),
                    meter);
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
                                    + GrpcCatalogClient.describe(e.getStatus()),
                            "rebuild the catalog")));
            return Optional.empty();
        }
    }

    /** A package can be installed without this, so a server error loses only the description. */
    private Optional<Wire.Bundle> head(String packageName, String channel) {
        try {
            Wire.Bundle head = MinimumRateGrpcCall.unary(
                    server,
                    RegistryGrpc.getGetBundleForChannelMethod(),
                    Wire.GetBundleInChannelRequest.newBuilder()
                            .setPkgName(packageName)
                            .setChannelName(channel)
                            .build(),
                    meter);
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
                "the server is too slow: " + GrpcCatalogClient.describe(status) + "; check its load and the network";
            case UNIMPLEMENTED -> "the server does not implement the catalog API; check the address";
            case RESOURCE_EXHAUSTED ->
                GrpcCatalogClient.describe(status) + "; give large bundles an image instead of inline manifests";
            default -> GrpcCatalogClient.describe(status) + "; check the catalog server and its log";
        };
    }
}
