package dev.jolm.engine.patch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import io.fabric8.zjsonpatch.CompatibilityFlags;
import io.fabric8.zjsonpatch.JsonPatch;
import io.fabric8.zjsonpatch.JsonPatchException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** The value of {@link UpgradeAnnotations#PATCHES}. Every error is an {@link InputException} that names the patch. */
public final class DeploymentPatches {
    public static final DeploymentPatches NONE = new DeploymentPatches(List.of());

    private static final int MAX_LENGTH = 32 << 10;

    /** Each copy can double the size of the Deployment. */
    private static final int MAX_COPIES = 5;

    private static final List<String> OPERATIONS = List.of("add", "remove", "replace", "move", "copy", "test");

    /** @param content a list of JSON patch operations, or a strategic merge patch */
    private record Patch(int number, PatchTarget target, JsonNode content) {}

    private final List<Patch> patches;

    private DeploymentPatches(List<Patch> patches) {
        this.patches = patches;
    }

    public static DeploymentPatches parse(String text) {
        if (text.isBlank()) {
            return NONE;
        }
        JsonNode list = document(text, UpgradeAnnotations.PATCHES);
        if (!list.isArray()) {
            throw new InputException(
                    UpgradeAnnotations.PATCHES + " is not a list",
                    "write a YAML list whose items have a target and a patch");
        }
        List<Patch> patches = new ArrayList<>();
        for (JsonNode item : list) {
            int number = patches.size() + 1;
            patches.add(inPatch(number, "", () -> parse(number, item)));
        }
        if (patches.stream()
                        .flatMap(patch -> Json.items(patch.content))
                        .filter(operation -> operation.path("op").asText().equals("copy"))
                        .count()
                > MAX_COPIES) {
            throw new InputException(
                    UpgradeAnnotations.PATCHES + " has more than " + MAX_COPIES + " copy operations",
                    "use add instead");
        }
        return new DeploymentPatches(patches);
    }

    public boolean isEmpty() {
        return patches.isEmpty();
    }

    /** Requires each patch to select one of these Deployments, of which only the metadata is read. */
    public void requireTargets(List<? extends Resource> deployments) {
        for (Patch patch : patches) {
            if (deployments.stream().noneMatch(patch.target::selects)) {
                throw new InputException(
                        name(patch.number) + " matches no Deployment",
                        "remove it, or change its target to one of "
                                + UntrustedTextFormatter.list(
                                        deployments.stream().map(Resource::name).toList(), 10));
            }
        }
    }

    /** Applies, in order, the patches that select the Deployment as it is given. */
    public ObjectNode applyTo(ObjectNode deployment) {
        var original = new KubeObject(deployment);
        ObjectNode result = deployment;
        for (Patch patch : patches) {
            if (patch.target.selects(original)) {
                ObjectNode before = result;
                result = inPatch(
                        patch.number,
                        " does not fit Deployment " + original.name(),
                        () -> apply(patch.content, before, deployment));
            }
        }
        return result;
    }

    /** The policy judges the sum of the patches so far, because two that are harmless alone may not be together. */
    private static ObjectNode apply(JsonNode patch, ObjectNode before, ObjectNode original) {
        JsonNode after = patch.isArray() ? applyOperations(patch, before) : StrategicMergePatch.apply(before, patch);
        DeploymentPatchPolicy.check(original, after);
        return after.deepCopy();
    }

    private static JsonNode applyOperations(JsonNode operations, JsonNode before) {
        JsonNode result = before;
        for (JsonNode operation : operations) {
            try {
                result = JsonPatch.apply(
                        Json.array().add(operation),
                        result,
                        EnumSet.of(CompatibilityFlags.FORBID_REMOVE_MISSING_OBJECT));
            } catch (JsonPatchException
                    | IllegalArgumentException
                    | IllegalStateException
                    | IndexOutOfBoundsException e) {
                // The library's message for a test quotes the value, which the caller may not be allowed to read.
                String op = operation.path("op").asText();
                throw new InputException(
                        op + " " + operation.path("path").asText() + " fails: "
                                + (op.equals("test")
                                        ? "the Deployment does not have that value there"
                                        : e.getMessage()),
                        "change or remove the patch");
            }
        }
        return Objects.requireNonNullElseGet(result, Json::object);
    }

    private static Patch parse(int number, JsonNode item) {
        requireFields(item, "it", List.of("target", "patch"));
        JsonNode content = item.path("patch").isTextual()
                ? document(item.path("patch").asText(), "its patch")
                : item.path("patch");
        if (!content.isContainerNode() || content.isEmpty()) {
            throw new InputException(
                    "it has no patch", "set patch to a strategic merge patch or a list of JSON patch operations");
        }
        PatchTarget target = item.has("target") ? PatchTarget.parse(item.path("target")) : PatchTarget.namedBy(content);
        if (content instanceof ObjectNode merge) {
            if (!StrategicMergePatch.directive(merge).equals("merge")) {
                throw new InputException("a whole Deployment cannot be deleted or replaced", "patch its fields");
            }
            // These only say what the patch is for.
            merge.remove(List.of("apiVersion", "kind"));
            if (merge.path("metadata") instanceof ObjectNode metadata) {
                metadata.remove(List.of("name", "namespace"));
            }
        }
        Json.items(content).forEach(DeploymentPatches::requireOperation);
        return new Patch(number, target, content);
    }

    private static void requireOperation(JsonNode operation) {
        requireFields(operation, "an operation", List.of("op", "path", "value", "from"));
        String op = operation.path("op").asText();
        if (!OPERATIONS.contains(op)) {
            throw new InputException("op is \"" + op + "\"", "use one of " + String.join(", ", OPERATIONS));
        }
        boolean takesFrom = op.equals("move") || op.equals("copy");
        for (String pointer : takesFrom ? List.of("path", "from") : List.of("path")) {
            if (!operation.path(pointer).asText().startsWith("/")) {
                throw new InputException(
                        "the operation " + op + " has no valid " + pointer, "use a form such as /spec/replicas");
            }
        }
        if (!takesFrom && !op.equals("remove") && !operation.has("value")) {
            throw new InputException("the operation " + op + " has no value", "add one");
        }
    }

    static void requireFields(JsonNode object, String what, List<String> known) {
        String remedy = "use the fields " + String.join(", ", known);
        if (!object.isObject()) {
            throw new InputException(what + " is not an object", remedy);
        }
        object.fieldNames().forEachRemaining(field -> {
            if (!known.contains(field)) {
                throw new InputException(what + " has the unsupported field " + field, remedy);
            }
        });
    }

    private static JsonNode document(String text, String name) {
        List<YamlDocument> documents = text.length() > MAX_LENGTH ? List.of() : Yaml.read(text, name);
        // Aliases can expand a short text.
        if (documents.size() != 1 || documents.get(0).json().toString().length() > 2 * MAX_LENGTH) {
            throw new InputException(name + " must be one YAML document of at most " + (MAX_LENGTH >> 10) + " KiB");
        }
        return documents.get(0).json();
    }

    private static <T> T inPatch(int number, String context, Supplier<T> step) {
        try {
            return step.get();
        } catch (InputException e) {
            throw InputException.about(name(number) + context, e.message(), e);
        }
    }

    private static String name(int number) {
        return "patch " + number + " of " + UpgradeAnnotations.PATCHES;
    }
}
