package dev.jolm.engine.check.rules;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.fbc.BundlePropertyValidator;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * Finds bundles that a catalog can list and that no cluster can install. Reading a catalog does not do this, because it
 * affects only those who select the bundle, and CEL is slow to load.
 */
public final class CatalogEntryValidator implements BundleReadListener {
    private final Queue<CatalogProblem> problems = new ConcurrentLinkedQueue<>();

    @Override
    public void listed(SourceLocation location, Bundle bundle) {
        Stream<MessageWithRemedy> requirements = bundle.properties().stream()
                .filter(property -> property.type().equals(BundleProperty.CONSTRAINT))
                // The reader has reported the others.
                .filter(BundlePropertyValidator::isWellFormed)
                .flatMap(property -> PropertyRules.requirementProblem(property).stream())
                .map(problem -> problem.withPrefix("bundle " + bundle.name() + ", "));
        Stream.concat(nameProblem(bundle).stream(), requirements)
                .forEach(problem -> problems.add(CatalogProblem.error(location, bundle.packageName(), problem)));
    }

    /** Adds the errors to the result of the read that this listened to. */
    public CatalogLoadResult addTo(CatalogLoadResult loaded) {
        return new CatalogLoadResult(
                loaded.catalog(),
                Stream.concat(loaded.problems().stream(), problems.stream())
                        .distinct()
                        .sorted(CatalogProblem.ORDER)
                        .toList(),
                loaded.customBlobs());
    }

    static Optional<MessageWithRemedy> nameProblem(Bundle bundle) {
        return KubernetesNameFormat.SUBDOMAIN.allows(bundle.name())
                ? Optional.empty()
                : Optional.of(new MessageWithRemedy(
                        "\"" + bundle.name() + "\" is not a valid name for a ClusterServiceVersion",
                        KubernetesNameFormat.SUBDOMAIN.advice()));
    }
}
