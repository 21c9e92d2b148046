package dev.jolm.registry.grpc;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult.CustomBlob;
import dev.jolm.registry.ConnectionErrorFormatter;
import dev.jolm.registry.RegistryException;
import io.grpc.BindableService;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.ServerInterceptors;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Serves one catalog over plain HTTP/2, with health and reflection. */
public final class GrpcCatalogServer implements AutoCloseable {
    private static final long CLOSE_SECONDS = 5;

    private final Server server;
    private final String address;

    private GrpcCatalogServer(Server server, InetAddress host) {
        this.server = server;
        this.address = HostAndPort.fromParts(InetAddresses.toAddrString(host), server.getPort())
                .toString();
    }

    /** Serves a catalog without custom-schema objects. Port 0 selects a free port. */
    public static GrpcCatalogServer start(Catalog catalog, InetSocketAddress address) {
        return start(catalog, List.of(), address);
    }

    /**
     * Starts listening.
     *
     * @param customBlobs the catalog's objects whose schemas OLM does not define
     * @throws RegistryException if the address is in use or is not local
     */
    public static GrpcCatalogServer start(Catalog catalog, List<CustomBlob> customBlobs, InetSocketAddress address) {
        var custom = new CustomSchemaService(customBlobs);
        try {
            Server server = NettyServerBuilder.forAddress(address, InsecureServerCredentials.create())
                    .addService(ServerInterceptors.intercept(
                            new RegistryService(catalog), new ManifestDeduplicationInterceptor()))
                    .addService(ServerInterceptors.intercept(custom, custom))
                    .addService(new HealthService())
                    .addService(ProtoReflectionServiceV1.newInstance())
                    .addService(v1alphaReflection())
                    .build()
                    .start();
            return new GrpcCatalogServer(server, address.getAddress());
        } catch (IOException e) {
            throw new RegistryException(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                            + ConnectionErrorFormatter.describe(e) + "; choose another port or address",
                    e);
        }
    }

    @SuppressWarnings("deprecation") // grpcurl before 1.9 supports only v1alpha.
    private static BindableService v1alphaReflection() {
        return io.grpc.protobuf.services.ProtoReflectionService.newInstance();
    }

    /** Where it listens, as {@code HOST:PORT}: the form of a CatalogSource's {@code spec.address}. */
    public String address() {
        return address;
    }

    public int port() {
        return HostAndPort.fromString(address).getPort();
    }

    /** Cancels calls in progress. The port is free when this returns. */
    @Override
    public void close() {
        try {
            server.shutdownNow().awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Healthy under any service name: probes and client libraries disagree on it, and the port opens only after loading. */
    private static final class HealthService extends HealthGrpc.HealthImplBase {
        @Override
        public void check(HealthCheckRequest request, StreamObserver<HealthCheckResponse> caller) {
            GrpcResponseSender.one(
                    caller,
                    () -> HealthCheckResponse.newBuilder()
                            .setStatus(HealthCheckResponse.ServingStatus.SERVING)
                            .build());
        }
    }
}
