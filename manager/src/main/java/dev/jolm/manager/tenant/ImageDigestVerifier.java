package dev.jolm.manager.tenant;

import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.manager.source.CatalogSourceImageClient;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Verifies that the digest in an InstallPlan or CSV belongs to its image reference, because the digest is what gets
 * pulled.
 */
final class ImageDigestVerifier {
    private static final Logger LOG = LoggerFactory.getLogger(ImageDigestVerifier.class);
    private static final Duration ASK_AGAIN = Duration.ofSeconds(10);

    private record Claim(String image, String digest) {}

    private final CatalogSourceImageClient imageAccess;
    private final FairExecutor lookups = new FairExecutor("digest-lookup", FairExecutor.Limits.of(4));
    private final Set<Claim> confirmed = ConcurrentHashMap.newKeySet();
    private final Set<String> asking = ConcurrentHashMap.newKeySet();

    /** By image, so that the digests that a tenant makes up cause no more lookups than the catalog has images. */
    private final Map<String, Long> answeredAtNanos = new ConcurrentHashMap<>();

    ImageDigestVerifier(CatalogSourceImageClient imageAccess) {
        this.imageAccess = imageAccess;
    }

    /** Records the digest of a bundle that was just pulled by name. */
    void confirm(BundleRef ref) {
        confirmed.add(new Claim(ref.image(), ref.digest()));
    }

    /**
     * Asks the registry in the background, and throws a conflict until its first answer. Content that is not pulled by
     * digest is verified when it is read.
     */
    boolean includes(BundleRef ref) {
        var claim = new Claim(ref.image(), ref.digest());
        if (ref.image().isEmpty() || UpstreamBundleConfigMap.isPinnedBy(ref) || confirmed.contains(claim)) {
            return true;
        }
        if (ref.image().contains("@")) {
            return currentDigest(ref).equals(Optional.of(ref.digest()));
        }
        Long answered = answeredAtNanos.get(ref.image());
        if ((answered == null || System.nanoTime() - answered > ASK_AGAIN.toNanos()) && asking.add(ref.image())) {
            lookups.submit(ref.catalog(), "the digest lookup of " + ref.image(), () -> ask(ref), delay -> {});
        }
        if (answered == null) {
            throw ApiException.conflict("the registry has not confirmed the digest of " + ref.image() + " yet");
        }
        return confirmed.contains(claim);
    }

    private void ask(BundleRef ref) {
        try {
            currentDigest(ref).ifPresent(digest -> confirmed.add(new Claim(ref.image(), digest)));
            answeredAtNanos.put(ref.image(), System.nanoTime());
        } catch (ApiException e) {
            LOG.warn("Cannot read the pull secrets for {}: {}", ref.name(), e.getMessage());
        } finally {
            asking.remove(ref.image());
        }
    }

    private Optional<String> currentDigest(BundleRef ref) {
        try {
            ImageReference image = imageAccess.allowed(ref.image());
            return Optional.of(
                    image.isPinned()
                            ? image.digest()
                            : imageAccess.withClient(
                                    ref.catalogKey(), (imageClient, login) -> imageClient.digest(image, login)));
        } catch (RegistryException e) {
            LOG.warn("Cannot confirm the digest of {}: {}", ref.name(), e.getMessage());
            return Optional.empty();
        }
    }
}
