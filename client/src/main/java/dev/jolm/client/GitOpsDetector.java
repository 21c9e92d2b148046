package dev.jolm.client;

import dev.jolm.api.Resource;
import java.util.List;
import java.util.Optional;

/** Detects objects that a GitOps tool manages, from their labels and annotations. */
public final class GitOpsDetector {
    private static final List<Mark> MARKS = List.of(
            new Mark("Argo CD", "argocd.argoproj.io/instance"),
            new Mark("Argo CD", "argocd.argoproj.io/tracking-id"),
            new Mark("Flux", "helm.toolkit.fluxcd.io/name"),
            new Mark("Flux", "kustomize.toolkit.fluxcd.io/name"));

    /** @param key a label or annotation key */
    public record Mark(String tool, String key) {}

    private GitOpsDetector() {}

    /** A warning to show before editing or deleting the object; empty if no GitOps tool manages it. */
    public static Optional<String> warning(Resource object) {
        return mark(object)
                .map(
                        mark -> mark.tool + " manages " + object.describe()
                                + " and may revert this change; make the change in the repository too, or suspend the sync first");
    }

    public static Optional<Mark> mark(Resource object) {
        return MARKS.stream()
                .filter(mark -> object.label(mark.key)
                        .or(() -> object.annotation(mark.key))
                        .isPresent())
                .findFirst();
    }
}
