package dev.jolm.manager.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.StatusEnumParser;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.VerifiedSignature;
import dev.jolm.registry.signature.SignatureFormat;
import java.util.Map;
import java.util.Optional;

/**
 * Records which catalog image contained an inline bundle, so that its archived copy stays usable after the catalog
 * drops it, and only while the policy accepts that image. A record is an empty ConfigMap in jolm's namespace, which
 * tenants cannot write. It is kept and deleted with the copy.
 */
public final class InlineBundleSignatureStore {
    private static final String BUNDLE = Labels.JOLM_PREFIX + "signed-bundle";
    private static final String IMAGE = Labels.JOLM_PREFIX + "signed-image";
    private static final String KEY = Labels.JOLM_PREFIX + "signing-key";
    private static final String FORMAT = Labels.JOLM_PREFIX + "signature-format";

    /**
     * A catalog image as it was recorded. The policy may have changed since.
     *
     * @param format empty, like the fingerprint, if the image needed no signature
     */
    record Stored(ImageReference image, String fingerprint, Optional<SignatureFormat> format) {}

    private final KubernetesKindCaches builtIn;
    private final String namespace;

    public InlineBundleSignatureStore(KubernetesKindCaches builtIn, String namespace) {
        this.builtIn = builtIn;
        this.namespace = namespace;
    }

    /** The digest of the bundle that a record is about; empty for any other ConfigMap. */
    public static Optional<String> digestOf(Resource configMap) {
        return configMap.annotation(BUNDLE);
    }

    Optional<Stored> stored(BundleRef ref) {
        return builtIn.configMaps.get(namespace, name(ref)).map(record -> {
            Map<String, String> fields = record.annotations();
            return new Stored(
                    ImageReference.parse(fields.getOrDefault(IMAGE, "")),
                    fields.getOrDefault(KEY, ""),
                    StatusEnumParser.parse(SignatureFormat.class, fields.getOrDefault(FORMAT, "")));
        });
    }

    ObjectNode record(BundleRef ref, ImageReference catalog, Optional<VerifiedSignature> signature) {
        ObjectNode record = Labels.managed(BuiltInTypes.CONFIG_MAP.newObject(namespace, name(ref)));
        ObjectNode fields = record.withObject("/metadata/annotations")
                .put(BUNDLE, ref.digest())
                .put(IMAGE, catalog.toString());
        signature.ifPresent(found -> fields.put(KEY, found.key().fingerprint())
                .put(FORMAT, found.format().name()));
        return record;
    }

    /** The catalog is part of the name, so that one catalog's key never decides about another's copy. */
    private static String name(BundleRef ref) {
        return "jolm-signature-"
                + Hashes.sha256(ref.catalog() + " " + ref.digest()).substring(0, 40);
    }
}
