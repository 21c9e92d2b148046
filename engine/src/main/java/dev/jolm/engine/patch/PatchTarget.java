package dev.jolm.engine.patch;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.engine.selector.LabelSelectorParser;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The Deployments that a patch applies to: Kustomize's {@code target}. */
final class PatchTarget {
    private static final List<String> FIELDS =
            List.of("group", "version", "kind", "name", "namespace", "labelSelector");
    private static final int MAX_PATTERN_LENGTH = 500;

    private final Predicate<String> name;
    private final Predicate<String> namespace;
    private final Predicate<Map<String, String>> labels;

    private PatchTarget(JsonNode target) {
        this.name = pattern(target, "name");
        this.namespace = pattern(target, "namespace");
        this.labels = LabelSelectorParser.parse(Json.text(target.path("labelSelector")));
    }

    /** @throws InputException if it is malformed, or selects another kind */
    static PatchTarget parse(JsonNode target) {
        DeploymentPatches.requireFields(target, "target", FIELDS);
        Gvk deployment = BuiltInTypes.DEPLOYMENT.gvk();
        if (!pattern(target, "kind").test(deployment.kind())
                || !pattern(target, "group").test(deployment.group())
                || !pattern(target, "version").test(deployment.version())) {
            throw new InputException("only Deployments can be patched", "use the kind Deployment of apps/v1");
        }
        return new PatchTarget(target);
    }

    /** The target of a strategic merge patch that has none: the object that the patch names. */
    static PatchTarget namedBy(JsonNode patch) {
        String name = Json.text(patch.at("/metadata/name"));
        if (name.isEmpty()) {
            throw new InputException("it has no target", "add one, such as target: {kind: Deployment, name: NAME}");
        }
        return parse(Json.object().put("kind", Json.text(patch.path("kind"))).put("name", Pattern.quote(name)));
    }

    boolean selects(Resource deployment) {
        return name.test(deployment.name())
                && namespace.test(deployment.namespace())
                && labels.test(deployment.labels());
    }

    /** As in Kustomize, a field is a regular expression for the whole value, and an empty one matches any. */
    private static Predicate<String> pattern(JsonNode target, String field) {
        if (target.path(field).isContainerNode()) {
            throw new InputException("target." + field + " must be a string");
        }
        String text = Json.text(target.path(field));
        // Nested counts compile to a program of exponential size.
        if (text.contains("{") || text.length() > MAX_PATTERN_LENGTH) {
            throw new InputException("target." + field + " is too complex", "use a short pattern without {counts}");
        }
        try {
            return text.isEmpty() ? any -> true : Pattern.compile(text)::matches;
        } catch (PatternSyntaxException e) {
            throw new InputException("target." + field + " is not a regular expression: " + e.getDescription(), e);
        }
    }
}
