package dev.jolm.client.takeover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.DeploymentStatus;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.client.GitOpsDetector;
import dev.jolm.client.setup.ExistingJolmInstallation;
import dev.jolm.client.setup.ManagerDeploymentSettings;
import dev.jolm.client.setup.OlmObjectsSnapshot;
import dev.jolm.client.setup.UpstreamOlmInstallation;
import dev.jolm.engine.selector.LabelSelector;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds what remains of upstream OLM after a take-over, and which of it something else still uses. */
public final class UpstreamCleanUpPlanner {
    private static final String SERVICE_ACCOUNT = "olm-operator-serviceaccount";
    private static final String CLUSTER_ROLE = "system:controller:operator-lifecycle-manager";
    private static final Set<String> APPS = Set.of("olm-operator", "catalog-operator", "packageserver");

    /** The one that denies comes first, so that an interruption cuts nothing off. */
    private static final List<String> POLICIES = List.of(
            "default-deny-all-traffic",
            "olm-operator",
            "catalog-operator",
            "packageserver",
            "olm-catalog-grpc-ingress",
            "bundle-unpack-egress");

    private static final ApiType NETWORK_POLICY =
            ApiType.namespaced("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies");
    private static final ApiType DISRUPTION_BUDGET =
            ApiType.namespaced("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets");

    private final KubeClient kube;
    private final String managerNamespace;
    private final String namespace;
    private final UpstreamOlmInstallation upstream;
    private final UpstreamChangePlan plan = UpstreamChangePlan.empty();
    private final Map<ApiType, List<KubeObject>> bindings = new LinkedHashMap<>();

    /** The UIDs of the objects that the plan deletes. */
    private final Set<String> going = new HashSet<>();

    public UpstreamCleanUpPlanner(KubeClient kube) {
        this.kube = kube;
        this.upstream = UpstreamOlmInstallation.on(kube);
        this.managerNamespace = ExistingJolmInstallation.on(kube)
                .map(ExistingJolmInstallation::choices)
                .orElse(ManagerDeploymentSettings.DEFAULTS)
                .namespace();
        Stream.of(BuiltInTypes.ROLE_BINDING, BuiltInTypes.CLUSTER_ROLE_BINDING)
                .forEach(type -> bindings.put(type, kube.list(type, ListOptions.ALL)));
        this.namespace = upstreamNamespace();
    }

    /** Any tenant can create a Deployment that looks like upstream's, but not a ClusterRoleBinding. */
    private String upstreamNamespace() {
        Stream<String> bound = bindings.getOrDefault(BuiltInTypes.CLUSTER_ROLE_BINDING, List.of()).stream()
                .flatMap(binding -> Json.items(binding.json().path("subjects")))
                .filter(subject -> isServiceAccount(subject, SERVICE_ACCOUNT))
                .map(subject -> subject.path("namespace").asText());
        List<String> candidates =
                Stream.concat(bound, Stream.of(managerNamespace)).toList();
        return upstream.candidates().stream()
                .map(Resource::namespace)
                .filter(candidates::contains)
                .findFirst()
                .orElse(candidates.get(0));
    }

    /** Writes nothing. Throws {@link InputException} unless the take-over is finished. */
    public UpstreamChangePlan plan() {
        if (!upstream.running().isEmpty() || !upstream.packageServers().isEmpty()) {
            throw new InputException(
                    "upstream OLM or its package server is still in use; run 'jolm setup --take-over' first");
        }
        if (!isManagerRunning()) {
            throw new InputException(
                    "jolm does not run in this cluster, which would be left without any OLM; run 'jolm setup' first");
        }
        catalogServers();
        List<PodOrWorkload> pods = PodOrWorkload.in(kube, namespace, going);
        POLICIES.forEach(name -> kube.get(NETWORK_POLICY, new ObjectKey(namespace, name))
                .ifPresent(policy -> networkPolicy(policy, pods)));
        selectingUpstream(BuiltInTypes.SERVICE, "/spec/selector", pods);
        selectingUpstream(DISRUPTION_BUDGET, "/spec/selector/matchLabels", pods);
        controllers(pods);
        // After the rest, because a later run finds upstream's namespace through its binding.
        serviceAccount(SERVICE_ACCOUNT, pods);
        clusterRole();
        plan.validate(kube);
        return plan;
    }

    private boolean isManagerRunning() {
        return ManagerLease.isHeld(kube, managerNamespace)
                || kube.get(BuiltInTypes.DEPLOYMENT, new ObjectKey(managerNamespace, Labels.MANAGER_NAME))
                        .filter(deployment -> DeploymentStatus.of(deployment).availableReplicas() > 0)
                        .isPresent();
    }

    /** A ServiceAccount with another name goes first, because only the Deployments name it. */
    private void controllers(List<PodOrWorkload> pods) {
        OlmObjectsSnapshot.in(namespace, upstream.candidates()).stream()
                .map(deployment -> deployment.text("/spec/template/spec/serviceAccountName"))
                .filter(name -> !List.of("", "default", SERVICE_ACCOUNT).contains(name))
                .distinct()
                .forEach(name -> serviceAccount(name, pods));
        for (KubeObject deployment : upstream.candidates()) {
            if (deployment.namespace().equals(namespace)) {
                delete(BuiltInTypes.DEPLOYMENT, deployment, Optional.empty());
            } else {
                plan.keep(deployment, "it is not in upstream's namespace " + namespace);
            }
        }
    }

    /** A take-over with Helm or kubectl leaves these. */
    private void catalogServers() {
        List<CatalogSource> catalogs = OlmObjectsSnapshot.of(kube).catalogs();
        for (UpstreamLeftoverFinder.Leftover leftover : UpstreamLeftoverFinder.on(kube)) {
            Optional<String> user = catalogs.stream()
                    .filter(host -> leftover.object().owners().stream()
                            .anyMatch(owner -> owner.uid().equals(host.uid())))
                    .flatMap(host ->
                            catalogs.stream().filter(source -> CatalogReadabilityCheck.isServedBy(source, host)))
                    .map(Resource::describe)
                    .findFirst();
            delete(leftover.type(), leftover.object(), user);
        }
    }

    /** jolm's pods have policies of their own. Other pods may rely on these, to be reachable or to be isolated. */
    private void networkPolicy(KubeObject policy, List<PodOrWorkload> pods) {
        LabelSelector selector = LabelSelector.of(policy.json().at("/spec/podSelector"));
        delete(NETWORK_POLICY, policy, first(pods, pod -> !pod.isJolm() && selector.matches(pod.labels())));
    }

    private void selectingUpstream(ApiType type, String pointer, List<PodOrWorkload> pods) {
        for (KubeObject object : kube.list(type, ListOptions.in(namespace))) {
            Map<String, String> selector = Json.textMap(object.json().at(pointer));
            if (selector.size() == 1 && APPS.contains(selector.getOrDefault("app", ""))) {
                delete(type, object, first(pods, pod -> pod.labels().entrySet().containsAll(selector.entrySet())));
            }
        }
    }

    /** A binding that also names someone else stays, and so does its ClusterRole. */
    private void serviceAccount(String name, List<PodOrWorkload> pods) {
        Optional<String> user = first(pods, pod -> pod.serviceAccount().equals(name))
                .or(() -> kube.list(OperatorGroup.TYPE, ListOptions.in(namespace)).stream()
                        .filter(group -> group.text("/spec/serviceAccountName").equals(name))
                        .map(Resource::describe)
                        .findFirst());
        kube.get(BuiltInTypes.SERVICE_ACCOUNT, new ObjectKey(namespace, name))
                .ifPresent(account -> delete(BuiltInTypes.SERVICE_ACCOUNT, account, user));
        Predicate<JsonNode> isIt = subject -> isServiceAccount(subject, name)
                && subject.path("namespace").asText().equals(namespace);
        bindings.forEach((type, all) -> {
            for (KubeObject binding : all) {
                List<JsonNode> subjects =
                        Json.items(binding.json().path("subjects")).toList();
                if (subjects.stream().anyMatch(isIt)) {
                    delete(
                            type,
                            binding,
                            user.or(() -> subjects.stream()
                                    .filter(isIt.negate())
                                    .map(other -> other.path("kind").asText() + " "
                                            + other.path("name").asText())
                                    .findFirst()));
                }
            }
        });
    }

    private static boolean isServiceAccount(JsonNode subject, String name) {
        return subject.path("kind").asText().equals("ServiceAccount")
                && subject.path("name").asText().equals(name);
    }

    private void clusterRole() {
        kube.get(BuiltInTypes.CLUSTER_ROLE, ObjectKey.cluster(CLUSTER_ROLE))
                .ifPresent(role -> delete(
                        BuiltInTypes.CLUSTER_ROLE,
                        role,
                        bindings.values().stream()
                                .flatMap(List::stream)
                                .filter(binding -> binding.text("/roleRef/name").equals(CLUSTER_ROLE)
                                        && !going.contains(binding.uid()))
                                .map(Resource::describe)
                                .findFirst()));
    }

    private void delete(ApiType type, KubeObject object, Optional<String> user) {
        user.map(found -> found + " uses it")
                .or(() -> GitOpsDetector.mark(object).map(mark -> mark.tool() + " manages it, so remove it there"))
                .ifPresentOrElse(why -> plan.keep(object, why), () -> {
                    going.add(object.uid());
                    plan.delete(type, object, "");
                });
    }

    private static Optional<String> first(List<PodOrWorkload> pods, Predicate<PodOrWorkload> test) {
        return pods.stream().filter(test).map(pod -> pod.object().describe()).findFirst();
    }
}
