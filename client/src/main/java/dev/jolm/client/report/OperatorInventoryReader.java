package dev.jolm.client.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.group.CopiedCsvPlacementPolicy;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.engine.permission.EffectivePermissions;
import dev.jolm.engine.permission.ExistingRoleLookup;
import dev.jolm.engine.permission.PermissionSummaryLine;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads an {@link OperatorInventory} from the live objects, which patches and other administrators may have changed. */
public final class OperatorInventoryReader {
    private final KubeClient kube;
    private final String namespace;
    private final List<String> notes = new ArrayList<>();
    private final Map<ApiType, List<KubeObject>> listed = new HashMap<>();

    /** @param namespace empty for all */
    public OperatorInventoryReader(KubeClient kube, String namespace) {
        this.kube = kube;
        this.namespace = namespace;
    }

    public OperatorInventory read() {
        return new OperatorInventory(
                InstalledOperator.all(kube, namespace).stream()
                        .sorted(comparing(InstalledOperator::key))
                        .flatMap(operator -> operator.csvs().stream().map(csv -> entry(operator, csv)))
                        .toList(),
                notes);
    }

    private OperatorInventory.Entry entry(InstalledOperator operator, ClusterServiceVersion csv) {
        Optional<Subscription> subscription = operator.subscription();
        Optional<ReleaseHistoryEntry> release = subscription.stream()
                .flatMap(found -> ReleaseHistory.of(found).releases().stream())
                .filter(entry -> entry.name().equals(csv.name()))
                .findFirst();
        List<JsonNode> pods = csv.spec().deployments().stream()
                .map(entry -> podSpec(csv, entry))
                .toList();
        List<JsonNode> containers = containers(pods.stream());
        List<String> images = sorted(images(containers));
        List<String> variables = relatedImageVariables(containers).toList();
        // The live pods have the current form of these, which a rewrite or a patch may have changed.
        List<JsonNode> declared = containers(csv.spec().deployments().stream()
                .flatMap(entry -> Stream.ofNullable(entry.spec()))
                .map(spec -> spec.at("/template/spec")));
        Set<String> inPods =
                Stream.concat(images(declared), relatedImageVariables(declared)).collect(toSet());
        Stream<String> related = Stream.concat(
                csv.spec().relatedImages().stream()
                        .map(CsvSpec.RelatedImage::image)
                        .filter(image -> !inPods.contains(image)),
                variables.stream());
        return new OperatorInventory.Entry(
                operator.namespace(),
                operator.name(),
                operator.packageName(),
                csv.name(),
                csv.spec().version(),
                subscription.map(found -> found.catalog().toString()).orElse(""),
                subscription.map(found -> found.spec().channel()).orElse(""),
                release.map(ReleaseHistoryEntry::image).orElse(""),
                subscription
                        .map(found -> found.needsApproval() ? InstallPlan.MANUAL : InstallPlan.AUTOMATIC)
                        .orElse(""),
                release.map(ReleaseHistoryEntry::approvedBy).orElse(""),
                release.map(ReleaseHistoryEntry::approvedAt).orElse(""),
                images,
                sorted(related.filter(image -> !images.contains(image))),
                permissions(csv, pods));
    }

    private static List<JsonNode> containers(Stream<JsonNode> pods) {
        return pods.flatMap(pod -> Stream.of(pod.path("initContainers"), pod.path("containers")))
                .flatMap(Json::items)
                .toList();
    }

    private static Stream<String> images(List<JsonNode> containers) {
        return containers.stream().map(container -> Json.text(container.path("image")));
    }

    private static Stream<String> relatedImageVariables(List<JsonNode> containers) {
        return containers.stream()
                .flatMap(container -> Json.items(container.path("env")))
                .filter(variable -> Json.text(variable.path("name")).startsWith(ImageRewrites.RELATED_IMAGE_PREFIX))
                .map(variable -> Json.text(variable.path("value")));
    }

    private JsonNode podSpec(ClusterServiceVersion csv, CsvSpec.Deployment entry) {
        return list(BuiltInTypes.DEPLOYMENT, "the images are those that the CSVs declare").stream()
                .filter(live -> live.key().equals(new ObjectKey(csv.namespace(), entry.name())))
                .filter(live -> CsvReplacementRelations.owns(csv, live))
                .<JsonNode>map(live -> live.json().path("spec"))
                .findFirst()
                .or(() -> Optional.ofNullable(entry.spec()))
                .orElseGet(Json::object)
                .at("/template/spec");
    }

    /** What the CSV declares, and whatever else is bound to its ServiceAccounts by name. */
    private List<PermissionSummaryLine> permissions(ClusterServiceVersion csv, List<JsonNode> pods) {
        Set<ObjectKey> accounts = Stream.concat(
                        pods.stream().map(pod -> pod.path("serviceAccountName").asText("default")),
                        Stream.concat(csv.spec().permissions().stream(), csv.spec().clusterPermissions().stream())
                                .map(CsvSpec.Permission::serviceAccountName))
                .map(name -> new ObjectKey(csv.namespace(), name))
                .collect(toSet());
        String incomplete = "the permissions may be incomplete";
        List<KubeObject> bindings = Stream.of(BuiltInTypes.ROLE_BINDING, BuiltInTypes.CLUSTER_ROLE_BINDING)
                .flatMap(type -> list(type, incomplete).stream())
                .flatMap(binding -> onlyFor(accounts, binding).stream())
                .toList();
        ExistingRoleLookup roles = scope -> scope.isEmpty()
                ? list(BuiltInTypes.CLUSTER_ROLE, incomplete)
                : list(BuiltInTypes.ROLE, incomplete).stream()
                        .filter(role -> role.namespace().equals(scope))
                        .toList();
        try {
            return EffectivePermissions.of(csv, bindings, CopiedCsvPlacementPolicy.targets(csv), roles)
                    .minus(EffectivePermissions.NONE);
        } catch (InputException e) {
            notes.add("the permissions of " + csv.describe() + " are left out: " + e.getMessage());
            return List.of();
        }
    }

    /** The binding without its other subjects; empty if none is left. */
    private static Optional<KubeObject> onlyFor(Set<ObjectKey> accounts, KubeObject binding) {
        List<JsonNode> subjects = Json.items(binding.json().path("subjects"))
                .flatMap(subject -> RbacObjectHelpers.account(subject, binding.namespace()).stream())
                .filter(accounts::contains)
                .<JsonNode>map(
                        account -> Json.tree(RbacObjectHelpers.serviceAccount(account.namespace(), account.name())))
                .toList();
        return subjects.isEmpty()
                ? Optional.empty()
                : Optional.of(new KubeObject(Json.shallowCopy(binding.json())
                        .set("subjects", Json.array().addAll(subjects))));
    }

    /** RBAC is read in every namespace, because a binding anywhere can name an operator's ServiceAccount. */
    private List<KubeObject> list(ApiType type, String ifForbidden) {
        return listed.computeIfAbsent(type, unused -> {
            try {
                return kube.list(
                        type,
                        type.equals(BuiltInTypes.DEPLOYMENT)
                                ? ListOptions.in(namespace).labelled(Labels.OWNER)
                                : ListOptions.ALL);
            } catch (ApiException e) {
                if (!e.isForbidden()) {
                    throw e;
                }
                notes.add("you do not have permission to list " + type.plural() + ", so " + ifForbidden);
                return List.of();
            }
        });
    }

    private static List<String> sorted(Stream<String> images) {
        return images.filter(image -> !image.isEmpty()).distinct().sorted().toList();
    }
}
