package dev.jolm.manager.v0.upstream;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.engine.upstream.UpstreamInstallPlanBundle;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the manifests of a release that upstream OLM planned or installed. */
public record UpstreamBundleFinder(OlmCaches olm, KubeClient kube, CatalogStore catalogs) {
    private static final Logger LOG = LoggerFactory.getLogger(UpstreamBundleFinder.class);

    /**
     * Looks in upstream OLM's unpacked copy, then in the catalog; empty if neither has it. Throws {@code
     * BundleUnavailableException}.
     */
    Optional<BundleRef> find(
            ObjectKey catalog, String packageName, String name, String image, NonBlockingBundleReader reader) {
        Optional<Bundle> listed = Optional.ofNullable(catalogs.of(catalog).content())
                .flatMap(content -> content.find(packageName))
                .flatMap(found -> found.bundle(name));
        String source = image.isEmpty() ? listed.map(Bundle::image).orElse("") : image;
        return unpacked(catalog, source)
                .filter(manifests -> manifests.csv().name().equals(name))
                .map(manifests -> new BundleRef(
                        catalog.toString(), packageName, name, source, UpstreamBundleConfigMap.digest(manifests)))
                .or(() -> listed.filter(bundle -> bundle.image().equals(source))
                        .map(bundle -> reader.fetch(catalog, bundle).ref()));
    }

    Optional<BundleRef> find(UpstreamInstallPlanBundle release, NonBlockingBundleReader reader) {
        return find(release.catalog(), release.packageName(), release.name(), release.image(), reader);
    }

    boolean isBeingRead(ObjectKey catalog) {
        return olm.catalogSources.get(catalog).isPresent()
                && catalogs.of(catalog).isBeingRead();
    }

    private Optional<BundleManifests> unpacked(ObjectKey catalog, String image) {
        try {
            return image.isEmpty()
                    ? Optional.empty()
                    : kube.get(BuiltInTypes.CONFIG_MAP, UpstreamBundleConfigMap.key(catalog, image))
                            .map(UpstreamBundleConfigMap::read);
        } catch (InputException e) {
            LOG.warn("Ignoring upstream OLM's unpacked copy of {}: {}", image, e.getMessage());
            return Optional.empty();
        }
    }
}
