package dev.jolm.api.upgrade;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.InstallPlan;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Fields that an upgrade removes from its CRDs although custom resources use them. The InstallPlan lists them and waits
 * for approval, which covers only the listed fields.
 *
 * @param fields each as {@code CRD:path}, sorted
 * @param message names the fields and the first few objects
 */
public record RemovedCrdFields(List<String> fields, String message) {
    public static final String FIELDS_ANNOTATION = Labels.JOLM_PREFIX + "removed-fields";
    public static final String MESSAGE_ANNOTATION = Labels.JOLM_PREFIX + "removed-values";

    /** The fields that an InstallPlan lists, whether or not it is approved. */
    public static Optional<RemovedCrdFields> listedOn(InstallPlan plan) {
        return plan.annotation(FIELDS_ANNOTATION)
                .map(fields -> new RemovedCrdFields(
                        fields.lines().toList(),
                        plan.annotation(MESSAGE_ANNOTATION).orElse("")));
    }

    /** Combines the removed fields of several CRDs; empty if there are none. */
    public static Optional<RemovedCrdFields> of(Collection<RemovedCrdFields> parts) {
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(new RemovedCrdFields(
                        parts.stream()
                                .flatMap(part -> part.fields.stream())
                                .distinct()
                                .sorted()
                                .toList(),
                        parts.stream().map(RemovedCrdFields::message).distinct().collect(Collectors.joining(". "))));
    }

    public boolean areListedOn(InstallPlan plan) {
        return listedOn(plan)
                .filter(listed -> listed.fields.containsAll(fields))
                .isPresent();
    }

    /** Adds the annotations to a merge patch for an InstallPlan. */
    public void listOn(ObjectNode patch) {
        patch.withObject("/metadata/annotations")
                .put(FIELDS_ANNOTATION, String.join("\n", fields))
                .put(MESSAGE_ANNOTATION, message);
    }
}
