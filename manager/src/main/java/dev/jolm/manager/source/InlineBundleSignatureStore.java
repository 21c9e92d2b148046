package dev.jolm.manager.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.StatusEnumParser;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.VerifiedSignature;
import dev.jolm.registry.signature.SignatureFormat;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Remembers which signed catalog contained an inline bundle, so that its archived copy stays usable after the catalog
 * drops it, and only while the policy trusts that key. For a bundle that is installed or in a history, that is kept in
 * an empty ConfigMap in jolm's namespace, which tenants cannot write.
 */
public final class InlineBundleSignatureStore implements Reconciler {
    private static final String BUNDLE = Labels.JOLM_PREFIX + "signed-bundle";
    private static final String IMAGE = Labels.JOLM_PREFIX + "signed-image";
    private static final String KEY = Labels.JOLM_PREFIX + "signing-key";
    private static final String FORMAT = Labels.JOLM_PREFIX + "signature-format";
    private static final ObjectKey ALL = ObjectKey.cluster("inline-bundles");
    private static final int KEPT_IN_MEMORY = 10_000;

    /** A catalog's signature as it was recorded. The policy may have changed since. */
    record Stored(ImageReference image, String fingerprint, SignatureFormat format) {}

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final ObjectWriter writer;
    private final String namespace;
    private final Map<BundleRef, Optional<VerifiedSignature>> found = CacheBuilder.newBuilder()
            .maximumSize(KEPT_IN_MEMORY)
            .<BundleRef, Optional<VerifiedSignature>>build()
            .asMap();
    private Runnable wake = () -> {};

    public InlineBundleSignatureStore(
            OlmCaches olm, KubernetesKindCaches builtIn, ObjectWriter writer, String namespace) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.writer = writer;
        this.namespace = namespace;
    }

    void found(BundleRef ref, Optional<VerifiedSignature> signature) {
        if (!signature.equals(found.put(ref, signature))) {
            wake.run();
        }
    }

    /** Whether this process has read the bundle from a catalog. */
    boolean wasFound(BundleRef ref) {
        return found.containsKey(ref);
    }

    Optional<VerifiedSignature> signatureOf(BundleRef ref) {
        return found.getOrDefault(ref, Optional.empty());
    }

    Optional<Stored> stored(String digest) {
        return builtIn.configMaps.get(namespace, name(digest)).flatMap(record -> {
            Map<String, String> fields = record.annotations();
            return StatusEnumParser.parse(SignatureFormat.class, fields.getOrDefault(FORMAT, ""))
                    .map(format -> new Stored(
                            ImageReference.parse(fields.getOrDefault(IMAGE, "")),
                            fields.getOrDefault(KEY, ""),
                            format));
        });
    }

    @Override
    public String name() {
        return "bundle-signatures";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(
                olm.csvs,
                (before, after) -> !BundleRef.of(before).equals(BundleRef.of(after)),
                csv -> csv.isCopy() ? List.of() : List.of(ALL));
        triggers.on(
                olm.subscriptions,
                (before, after) -> !inlineDigests(before).equals(inlineDigests(after)),
                any -> List.of(ALL));
        triggers.on(
                builtIn.configMaps,
                configMap ->
                        configMap.annotation(BUNDLE).map(any -> ALL).stream().toList());
        wake = () -> triggers.wake(ALL, "a verified bundle");
    }

    @Override
    public Duration debounce() {
        return Duration.ofMillis(200);
    }

    @Override
    public Requeue reconcile(ObjectKey all) {
        Set<String> inUse = new HashSet<>();
        olm.csvs.all().stream()
                .filter(csv -> !csv.isCopy())
                .flatMap(csv -> BundleRef.of(csv).stream())
                .forEach(ref -> inUse.add(ref.digest()));
        olm.subscriptions.all().forEach(subscription -> inUse.addAll(inlineDigests(subscription)));
        Map<String, VerifiedSignature> wanted = new HashMap<>();
        found.forEach((ref, signature) -> signature.ifPresent(verified -> wanted.put(ref.digest(), verified)));
        wanted.keySet().retainAll(inUse);
        wanted.forEach((digest, signature) -> writer.apply(record(digest, signature)));
        builtIn.configMaps.in(namespace).stream()
                .filter(record -> record.annotation(BUNDLE)
                        .filter(digest -> !inUse.contains(digest))
                        .isPresent())
                .forEach(writer::delete);
        return Requeue.ON_CHANGE;
    }

    private ObjectNode record(String digest, VerifiedSignature signature) {
        ObjectNode record = Labels.managed(BuiltInTypes.CONFIG_MAP.newObject(namespace, name(digest)));
        record.withObject("/metadata/annotations")
                .put(BUNDLE, digest)
                .put(IMAGE, signature.image().toString())
                .put(KEY, signature.key().fingerprint())
                .put(FORMAT, signature.format().name());
        return record;
    }

    private static List<String> inlineDigests(Subscription subscription) {
        return ReleaseHistory.of(subscription).releases().stream()
                .map(ReleaseHistoryEntry::image)
                .filter(image -> image.startsWith(BundleRef.INLINE))
                .map(image -> image.substring(BundleRef.INLINE.length()))
                .toList();
    }

    private static String name(String digest) {
        return "jolm-signature-" + Hashes.sha256(digest).substring(0, 40);
    }
}
