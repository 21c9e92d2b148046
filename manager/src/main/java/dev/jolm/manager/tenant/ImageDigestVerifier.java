package dev.jolm.manager.tenant;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.manager.source.CatalogRegistryClient;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import java.time.Duration;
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

    private final CatalogRegistryClient imageAccess;
    private final Set<Claim> confirmed = ConcurrentHashMap.newKeySet();
    private final Cache<Claim, Boolean> unconfirmed =
            CacheBuilder.newBuilder().expireAfterWrite(ASK_AGAIN).build();

    ImageDigestVerifier(CatalogRegistryClient imageAccess) {
        this.imageAccess = imageAccess;
    }

    /** Records the digest of a bundle that was just pulled by name. */
    void confirm(BundleRef ref) {
        confirmed.add(new Claim(ref.image(), ref.digest()));
    }

    /** May query the registry. Content that is not pulled by digest is verified when it is read. */
    boolean includes(BundleRef ref) {
        var claim = new Claim(ref.image(), ref.digest());
        if (ref.image().isEmpty() || UpstreamBundleConfigMap.isPinnedBy(ref) || confirmed.contains(claim)) {
            return true;
        }
        if (unconfirmed.getIfPresent(claim) == null) {
            if (isCurrent(ref)) {
                confirmed.add(claim);
                return true;
            }
            unconfirmed.put(claim, true);
        }
        return false;
    }

    private boolean isCurrent(BundleRef ref) {
        try {
            ImageReference image = imageAccess.allowed(ref.image());
            return ref.digest()
                    .equals(
                            image.isPinned()
                                    ? image.digest()
                                    : imageAccess.withClient(
                                            ref.catalogKey(),
                                            (imageClient, login) -> imageClient.digest(image, login)));
        } catch (RegistryException e) {
            LOG.warn("Cannot confirm the digest of {}: {}", ref.name(), e.getMessage());
            return false;
        }
    }
}
