package dev.jolm.client.installed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.client.AccessReviewer;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lists and creates the custom resources of one release's APIs, with the caller's permissions. */
public final class OperandClient {
    private static final int MAX_LISTED = 200;
    private static final String MANIFEST = "the manifest";

    private final KubeClient kube;
    private final ClusterServiceVersion csv;

    /**
     * The first objects of an API.
     *
     * @param notes what could not be read
     */
    public record Listing(OwnedApiDescription api, List<Operand> instances, int total, List<String> notes) {}

    public OperandClient(KubeClient kube, ClusterServiceVersion csv) {
        this.kube = kube;
        this.csv = csv;
    }

    /** Lists in the operator's target namespaces. */
    public Listing list(OwnedApiDescription api) {
        List<Operand> found = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        api.type().ifPresent(type -> {
            for (String namespace : scope(type, notes)) {
                try {
                    kube.forEach(type, ListOptions.in(namespace), object -> found.add(Operand.of(object)));
                } catch (ApiException e) {
                    notes.add(new AccessReviewer(kube)
                            .missingPermission("list", type, namespace)
                            .orElse(e.getMessage()));
                }
            }
        });
        return new Listing(api, found.stream().limit(MAX_LISTED).toList(), found.size(), notes);
    }

    /** The namespaces to list in; an empty name means all namespaces. */
    public List<String> scope(ApiType type) {
        return scope(type, new ArrayList<>());
    }

    /**
     * Validates a manifest with a server-side dry run.
     *
     * @return warnings from the API server and from jolm
     * @throws InputException if it is not exactly one object of this API, or has fields that the API server would drop
     * @throws ApiException if the API server rejects it
     */
    public List<String> validate(ApiType type, String manifest) {
        KubeObject object = parse(type, manifest);
        ApiType addressed = addressed(type, object);
        List<String> unknown = kube.unknownFields(addressed, object.json());
        if (!unknown.isEmpty()) {
            throw new InputException(type.kind() + " has no field " + UntrustedTextFormatter.list(unknown, 10)
                    + "; correct or remove it");
        }
        List<String> warnings = new ArrayList<>();
        kube.dryRun().warningsTo(warnings::add).create(addressed, object.json());
        List<String> targets = targets(csv);
        if (type.namespaced() && !targets.contains("") && !targets.contains(object.namespace())) {
            warnings.add(
                    "the operator does not target namespace " + object.namespace() + " and would ignore the object");
        }
        return warnings;
    }

    /** Call {@link #validate} first. Never overwrites an existing object. */
    public ObjectKey create(ApiType type, String manifest) {
        KubeObject object = parse(type, manifest);
        return kube.create(addressed(type, object), object.json()).key();
    }

    static List<String> targets(ClusterServiceVersion csv) {
        return List.of(
                csv.annotation(Labels.TARGET_NAMESPACES).orElse(csv.namespace()).split(",", -1));
    }

    private List<String> scope(ApiType type, List<String> notes) {
        List<String> targets = type.namespaced() ? targets(csv) : List.of("");
        if (!type.namespaced() || !targets.contains("") || new AccessReviewer(kube).isAllowed("list", type, "")) {
            return targets;
        }
        notes.add("You do not have permission to list " + type.plural() + " in all namespaces, so others may exist.");
        return Stream.of(csv.namespace(), kube.defaultNamespace()).distinct().toList();
    }

    /** An example may use another version of the API. */
    private static ApiType addressed(ApiType type, Resource object) {
        return new ApiType(object.gvk(), type.plural(), type.namespaced());
    }

    private static KubeObject parse(ApiType type, String manifest) {
        List<YamlDocument> documents = Yaml.read(manifest, MANIFEST);
        if (documents.size() != 1 || !(documents.get(0).json() instanceof ObjectNode tree)) {
            throw new InputException(MANIFEST + " must contain exactly one object");
        }
        var object = new KubeObject(tree);
        if (!type.matches(object.gvk())) {
            throw new InputException(
                    MANIFEST + " must have apiVersion " + type.gvk().apiVersion() + " and kind " + type.kind());
        }
        if (type.namespaced() && object.namespace().isEmpty()) {
            throw new InputException(MANIFEST + " needs metadata.namespace");
        }
        return object;
    }
}
