package dev.jolm.registry.grpc;

import dev.jolm.api.Gvk;
import dev.jolm.catalog.Catalog;
import dev.jolm.registry.grpc.wire.RegistryGrpc;
import dev.jolm.registry.grpc.wire.Wire;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The service {@code api.Registry}. */
final class RegistryService extends RegistryGrpc.RegistryImplBase {
    private final CatalogQueries queries;

    RegistryService(Catalog catalog) {
        this.queries = new CatalogQueries(catalog);
    }

    @Override
    public void listPackages(Wire.ListPackageRequest request, StreamObserver<Wire.PackageName> caller) {
        GrpcResponseSender.each(
                caller,
                queries::packageNames,
                name -> Wire.PackageName.newBuilder().setName(name).build());
    }

    @Override
    public void getPackage(Wire.GetPackageRequest request, StreamObserver<Wire.Package> caller) {
        GrpcResponseSender.one(caller, () -> GrpcMessageConverter.of(queries.find(request.getName())));
    }

    @Override
    public void listBundles(Wire.ListBundlesRequest request, StreamObserver<Wire.Bundle> caller) {
        Predicate<BundleChannelEntry> withManifests = ManifestDeduplicationInterceptor.due();
        GrpcResponseSender.each(
                caller,
                queries::all,
                channelEntry -> GrpcMessageConverter.listed(channelEntry, withManifests.test(channelEntry)));
    }

    @Override
    public void getBundle(Wire.GetBundleRequest request, StreamObserver<Wire.Bundle> caller) {
        bundle(caller, () -> queries.entry(request.getPkgName(), request.getChannelName(), request.getCsvName()));
    }

    @Override
    public void getBundleForChannel(Wire.GetBundleInChannelRequest request, StreamObserver<Wire.Bundle> caller) {
        bundle(caller, () -> queries.head(request.getPkgName(), request.getChannelName()));
    }

    @Override
    public void getBundleThatReplaces(Wire.GetReplacementRequest request, StreamObserver<Wire.Bundle> caller) {
        bundle(caller, () -> queries.successor(request.getPkgName(), request.getChannelName(), request.getCsvName()));
    }

    @Override
    public void getDefaultBundleThatProvides(
            Wire.GetDefaultProviderRequest request, StreamObserver<Wire.Bundle> caller) {
        var api = new Gvk(request.getGroup(), request.getVersion(), request.getKind());
        bundle(caller, () -> queries.defaultProvider(api));
    }

    @Override
    public void getChannelEntriesThatReplace(
            Wire.GetAllReplacementsRequest request, StreamObserver<Wire.ChannelEntry> caller) {
        edges(caller, () -> queries.successors(request.getCsvName()), (channelEntry, skipped) -> false);
    }

    @Override
    public void getChannelEntriesThatProvide(
            Wire.GetAllProvidersRequest request, StreamObserver<Wire.ChannelEntry> caller) {
        var api = new Gvk(request.getGroup(), request.getVersion(), request.getKind());
        edges(caller, () -> queries.providers(api), (channelEntry, skipped) -> true);
    }

    @Override
    public void getLatestChannelEntriesThatProvide(
            Wire.GetLatestProvidersRequest request, StreamObserver<Wire.ChannelEntry> caller) {
        var api = new Gvk(request.getGroup(), request.getVersion(), request.getKind());
        edges(
                caller,
                () -> queries.providingHeads(api),
                (head, skipped) -> head.channel().entry(skipped).isPresent());
    }

    private static void bundle(StreamObserver<Wire.Bundle> caller, Supplier<BundleChannelEntry> query) {
        GrpcResponseSender.one(caller, () -> GrpcMessageConverter.single(query.get()));
    }

    private static void edges(
            StreamObserver<Wire.ChannelEntry> caller,
            Supplier<List<BundleChannelEntry>> query,
            BiPredicate<BundleChannelEntry, String> showsSkip) {
        Supplier<List<Wire.ChannelEntry>> rows = () -> query.get().stream()
                .flatMap(channelEntry ->
                        GrpcMessageConverter.edges(channelEntry, skipped -> showsSkip.test(channelEntry, skipped)))
                .toList();
        GrpcResponseSender.each(caller, rows, Function.identity());
    }
}
