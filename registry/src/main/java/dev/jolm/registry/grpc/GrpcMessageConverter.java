package dev.jolm.registry.grpc;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.registry.grpc.wire.Wire;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Converts catalog types to API messages. */
final class GrpcMessageConverter {
    private GrpcMessageConverter() {}

    static Wire.Package of(CatalogPackage found) {
        var message = Wire.Package.newBuilder().setName(found.name()).setDefaultChannelName(found.defaultChannel());
        deprecation(found.deprecation()).ifPresent(message::setDeprecation);
        for (Channel channel : found.channels().values()) {
            var summary = Wire.Channel.newBuilder()
                    .setName(channel.name())
                    .setCsvName(channel.head().name());
            deprecation(channel.deprecation()).ifPresent(summary::setDeprecation);
            message.addChannels(summary);
        }
        return message.build();
    }

    /** The {@code ListBundles} form: with edges, and with manifests only if the bundle has no image. */
    static Wire.Bundle listed(BundleChannelEntry channelEntry, boolean withManifests) {
        Wire.Bundle.Builder message = summary(channelEntry)
                .setReplaces(channelEntry.entry().replaces())
                .addAllSkips(channelEntry.entry().skips());
        if (withManifests && channelEntry.bundle().image().isEmpty()) {
            addManifests(message, channelEntry);
        }
        return message.build();
    }

    /** The form for single-bundle calls: with manifests and without edges. */
    static Wire.Bundle single(BundleChannelEntry channelEntry) {
        Wire.Bundle.Builder message = summary(channelEntry);
        addManifests(message, channelEntry);
        return message.build();
    }

    /** The entry with the bundle it replaces, repeated for each other skipped bundle that matches the filter. */
    static Stream<Wire.ChannelEntry> edges(BundleChannelEntry channelEntry, Predicate<String> skipped) {
        return Stream.concat(
                        Stream.of(channelEntry.entry().replaces()),
                        channelEntry.entry().skips().stream().filter(skipped))
                .distinct()
                .map(older -> Wire.ChannelEntry.newBuilder()
                        .setPackageName(channelEntry.owner().name())
                        .setChannelName(channelEntry.channel().name())
                        .setBundleName(channelEntry.entry().name())
                        .setReplaces(older)
                        .build());
    }

    private static Wire.Bundle.Builder summary(BundleChannelEntry channelEntry) {
        Bundle bundle = channelEntry.bundle();
        var message = Wire.Bundle.newBuilder()
                .setCsvName(bundle.name())
                .setPackageName(bundle.packageName())
                .setChannelName(channelEntry.channel().name())
                .setBundlePath(bundle.image())
                .setVersion(bundle.version().toString())
                .setSkipRange(channelEntry.entry().skipRange());
        deprecation(bundle.deprecation()).ifPresent(message::setDeprecation);
        bundle.properties().forEach(property -> add(message, property));
        return message;
    }

    private static void add(Wire.Bundle.Builder message, BundleProperty property) {
        message.addPropertiesBuilder()
                .setType(property.type())
                .setValue(property.value().toString());
        switch (property.type()) {
            case BundleProperty.GVK -> message.addProvidedApis(api(property.gvk()));
            case BundleProperty.GVK_REQUIRED -> {
                message.addRequiredApis(api(property.gvk()));
                message.addDependenciesBuilder()
                        .setType(BundleProperty.GVK)
                        .setValue(
                                BundleProperty.provides(property.gvk()).value().toString());
            }
            case BundleProperty.PACKAGE_REQUIRED -> {
                BundleProperty older =
                        BundleProperty.ofPackage(property.text("packageName"), property.text("versionRange"));
                message.addDependenciesBuilder()
                        .setType(older.type())
                        .setValue(older.value().toString());
            }
            default -> {}
        }
    }

    private static void addManifests(Wire.Bundle.Builder message, BundleChannelEntry channelEntry) {
        Bundle.Details details = channelEntry.bundle().details().get();
        for (ObjectNode object : details.objects()) {
            String json = object.toString();
            message.addObject(json);
            if (message.getCsvJson().isEmpty()
                    && new KubeObject(object).kind().equals(ClusterServiceVersion.TYPE.kind())) {
                message.setCsvJson(json);
            }
        }
        ObjectNode metadata = details.csvMetadata();
        if (message.getCsvJson().isEmpty() && metadata != null) {
            message.setCsvJson(DisplayCsvBuilder.of(channelEntry, metadata, details.relatedImages())
                    .toString());
            if (message.getObjectCount() == 0) {
                message.addObject(message.getCsvJson());
            }
        }
    }

    private static Wire.GroupVersionKind api(Gvk api) {
        return Wire.GroupVersionKind.newBuilder()
                .setGroup(api.group())
                .setVersion(api.version())
                .setKind(api.kind())
                .build();
    }

    private static Optional<Wire.Deprecation> deprecation(String notice) {
        return notice.isEmpty()
                ? Optional.empty()
                : Optional.of(Wire.Deprecation.newBuilder().setMessage(notice).build());
    }
}
