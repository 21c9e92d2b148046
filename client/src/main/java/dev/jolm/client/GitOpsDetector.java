package dev.jolm.client;

import dev.jolm.api.Resource;
import java.util.List;
import java.util.Optional;

/** Knows the objects that a GitOps tool applies, by the marks that it leaves on them. */
public final class GitOpsDetector {
    private static final List<Mark> MARKS = List.of(
            new Mark("Argo CD", "argocd.argoproj.io/instance"),
            new Mark("Argo CD", "argocd.argoproj.io/tracking-id"),
            new Mark("Flux", "helm.toolkit.fluxcd.io/name"),
            new Mark("Flux", "kustomize.toolkit.fluxcd.io/name"));

    /** @param key of a label or an annotation */
    public record Mark(String tool, String key) {}

    private GitOpsDetector() {}

    /** For someone who is about to edit or delete the object; none if no such tool has marked it. */
    public static Optional<String> warning(Resource object) {
        return mark(object)
                .map(mark -> mark.tool + " applies " + object.describe()
                        + ", and may undo this change; make it in the repository too, or suspend the sync first");
    }

    public static Optional<Mark> mark(Resource object) {
        return MARKS.stream()
                .filter(mark -> object.label(mark.key)
                        .or(() -> object.annotation(mark.key))
                        .isPresent())
                .findFirst();
    }
}
