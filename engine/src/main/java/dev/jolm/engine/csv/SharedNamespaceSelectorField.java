package dev.jolm.engine.csv;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.engine.selector.LabelSelector;
import java.util.Optional;

/**
 * A webhook's {@code namespaceSelector}. Terms that others add can only narrow it, and are kept: AKS adds some to every
 * webhook. Server-side apply treats a selector as one value, so it cannot keep them by itself.
 */
final class SharedNamespaceSelectorField extends SharedField {
    private static final String FIELD = "namespaceSelector";

    private final LabelSelector declared;
    private final LabelSelector current;
    private final Resource live;

    SharedNamespaceSelectorField(ObjectNode desired, Resource live) {
        JsonNode webhook = desired.at("/webhooks/0");
        this.declared = LabelSelector.of(webhook.get(FIELD));
        this.current = LabelSelector.of(Json.items(live.json().path("webhooks"))
                .filter(found -> found.path("name").equals(webhook.path("name")))
                .findFirst()
                .map(found -> found.get(FIELD))
                .orElse(null));
        this.live = live;
    }

    @Override
    public String path() {
        return "webhooks[0]." + FIELD;
    }

    @Override
    public boolean isAccepted() {
        return current.hasTermsOf(declared);
    }

    @Override
    JsonNode declared() {
        return Json.tree(declared);
    }

    /** A selector that has lost one of jolm's terms was rewritten, not narrowed, so none of it is kept. */
    @Override
    void carryOver(ObjectNode applied) {
        declaredBefore(live)
                .map(LabelSelector::of)
                .or(() -> Optional.of(declared).filter(unrecorded -> !isManagedByJolm()))
                .filter(before -> current.hasTermsOf(before) && !current.isEmpty())
                .ifPresent(before ->
                        applied.withObject("/webhooks/0").set(FIELD, Json.tree(declared.and(current.without(before)))));
    }

    /** Whoever changes the selector becomes its only manager. */
    private boolean isManagedByJolm() {
        return Json.items(live.metadata().path("managedFields"))
                .anyMatch(entry -> entry.path("manager").asText().equals(Labels.MANAGER_NAME)
                        && entry.findValue("f:" + FIELD) != null);
    }
}
