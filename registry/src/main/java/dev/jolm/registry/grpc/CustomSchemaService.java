package dev.jolm.registry.grpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ListValue;
import com.google.protobuf.NullValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.jolm.api.Json;
import dev.jolm.catalog.CatalogLoadResult.CustomBlob;
import dev.jolm.registry.grpc.wire.ExperimentalRegistryGrpc;
import dev.jolm.registry.grpc.wire.Wire;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The {@code api.ExperimentalRegistry} service. As an interceptor, it records whether the caller opted in to
 * experimental APIs.
 */
final class CustomSchemaService extends ExperimentalRegistryGrpc.ExperimentalRegistryImplBase
        implements ServerInterceptor {
    private static final Metadata.Key<String> HEADER =
            Metadata.Key.of("x-acknowledge-experimental", Metadata.ASCII_STRING_MARSHALLER);
    private static final Context.Key<Boolean> ACKNOWLEDGED = Context.key("acknowledged");
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9][a-zA-Z0-9._-]*");

    private final List<CustomBlob> blobs;

    CustomSchemaService(List<CustomBlob> blobs) {
        this.blobs = blobs;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Context context = Context.current().withValue(ACKNOWLEDGED, "true".equals(headers.get(HEADER)));
        return Contexts.interceptCall(context, call, headers, next);
    }

    @Override
    public void experimentalListPackageCustomSchemas(
            Wire.ExperimentalListPackageCustomSchemasRequest request, StreamObserver<Struct> caller) {
        GrpcResponseSender.each(
                caller,
                () -> ACKNOWLEDGED.get() ? select(request.getSchema(), request.getPackageName()) : List.of(),
                blob -> struct(blob.content().get()));
    }

    private List<CustomBlob> select(String schema, String packageName) {
        if (!NAME.matcher(schema).matches()
                || !(packageName.isEmpty() || NAME.matcher(packageName).matches())) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("schema, and packageName if it is given, must match " + NAME)
                    .asRuntimeException();
        }
        return blobs.stream()
                .filter(blob ->
                        blob.schema().equals(schema) && blob.packageName().equals(packageName))
                .toList();
    }

    private static Struct struct(JsonNode object) {
        var struct = Struct.newBuilder();
        object.forEachEntry((name, field) -> struct.putFields(name, value(field)));
        return struct.build();
    }

    private static Value value(JsonNode node) {
        var value = Value.newBuilder();
        switch (node.getNodeType()) {
            case OBJECT -> value.setStructValue(struct(node));
            case ARRAY ->
                value.setListValue(ListValue.newBuilder()
                        .addAllValues(
                                Json.items(node).map(CustomSchemaService::value).toList()));
            case NUMBER -> value.setNumberValue(node.doubleValue());
            case BOOLEAN -> value.setBoolValue(node.booleanValue());
            case NULL -> value.setNullValue(NullValue.NULL_VALUE);
            default -> value.setStringValue(node.asText());
        }
        return value.build();
    }
}
