package dev.jolm.registry.grpc;

import io.grpc.ClientInterceptor;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.stub.MetadataUtils;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * {@code ListBundles} repeats a bundle's manifests for each of its channels, and some bundles are in dozens. A client
 * sends this header to get them only once. Other servers ignore it.
 */
final class ManifestDeduplicationInterceptor implements ServerInterceptor {
    private static final Metadata.Key<String> HEADER =
            Metadata.Key.of("jolm-manifests", Metadata.ASCII_STRING_MARSHALLER);
    private static final String ONCE = "once";
    private static final Context.Key<Boolean> ASKED = Context.keyWithDefault("manifests once", false);

    static ClientInterceptor ask() {
        var headers = new Metadata();
        headers.put(HEADER, ONCE);
        return MetadataUtils.newAttachHeadersInterceptor(headers);
    }

    /** Decides, for each entry of the current call in turn, whether to include its manifests. */
    static Predicate<BundleChannelEntry> due() {
        Set<List<String>> sent = new HashSet<>();
        return ASKED.get()
                ? channelEntry -> sent.add(List.of(
                        channelEntry.owner().name(), channelEntry.entry().name()))
                : channelEntry -> true;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        return Contexts.interceptCall(
                Context.current().withValue(ASKED, ONCE.equals(headers.get(HEADER))), call, headers, next);
    }
}
