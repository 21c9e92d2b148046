package dev.jolm.manager.preview;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.copy.Copies;
import dev.jolm.manager.group.TargetRbac;
import dev.jolm.manager.plan.Planned;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Operator;
import dev.jolm.model.api.OperatorCondition;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.csv.Defects;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.deployment.Overrides;
import dev.jolm.planner.group.ApiRoles;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.group.ConditionObjects;
import dev.jolm.planner.group.CopyRules;
import dev.jolm.planner.group.Grant;
import dev.jolm.planner.group.GroupRoles;
import dev.jolm.planner.group.Targets;
import dev.jolm.planner.plan.DependencySubscription;
import dev.jolm.planner.preview.ObjectChange;
import dev.jolm.planner.webhook.AdmissionWebhooks;
import dev.jolm.planner.webhook.ApiServices;
import dev.jolm.planner.webhook.Server;
import dev.jolm.planner.webhook.ServerObjects;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Renders what the reconcilers make for a CSV beside its bundle's objects, with the functions that they use. */
public final class GeneratedObjects {
    private final Cluster cluster;
    private final TargetRbac targetRbac;
    private final Set<String> protectedCopyNamespaces;

    public GeneratedObjects(Cluster cluster, TargetRbac targetRbac, Set<String> protectedCopyNamespaces) {
        this.cluster = cluster;
        this.targetRbac = targetRbac;
        this.protectedCopyNamespaces = protectedCopyNamespaces;
    }

    /**
     * Those that go when the CSV does. Certificates are left empty.
     *
     * @param shipped the objects that its plan writes
     * @param running the release that it takes the place of, whose webhook configurations keep their names
     */
    List<KubeObject> ownedBy(
            ClusterServiceVersion csv,
            List<KubeObject> shipped,
            Optional<Running> running,
            OperatorGroup group,
            Overrides overrides) {
        List<KubeObject> webhooks = running.stream()
                .flatMap(old -> Stream.of(cluster.validatingWebhooks, cluster.mutatingWebhooks)
                        .flatMap(cache -> cache.all().stream())
                        .filter(live -> Lineage.owns(old.csv(), live)))
                .toList();
        ObjectNode condition = ConditionObjects.condition(csv);
        List<ObjectNode> objects = new ArrayList<>(List.of(condition));
        objects.addAll(ConditionObjects.access(OperatorCondition.of(condition)));
        for (Server server : Defects.of(csv).isPresent() ? List.<Server>of() : Server.of(csv)) {
            var serving = new ServerObjects(server);
            objects.add(serving.service());
            objects.add(serving.secret(Map.of(), ""));
            objects.addAll(serving.rbac(cluster::cached));
            objects.addAll(AdmissionWebhooks.render(server, group, "", webhooks));
            objects.addAll(
                    ApiServices.render(server, "", overrides, name -> cluster.apiServices.get(Key.cluster(name))));
        }
        List<String> targets = group.status().namespaces().stream()
                .filter(target -> !target.equals(csv.namespace()))
                .toList();
        List<Grant> grants = Grant.of(csv, ofKind(shipped, Types.ROLE), ofKind(shipped, Types.ROLE_BINDING));
        return Stream.concat(objects.stream().map(KubeObject::new), targetRbac.wanted(csv, grants, targets).stream())
                .toList();
    }

    /** As {@link #ownedBy}, for a release that is installed. Some may be missing. */
    List<KubeObject> ownedBy(Running old, OperatorGroup group) {
        return Stream.concat(
                        ownedBy(old.csv(), List.of(), Optional.of(old), group, Overrides.NONE).stream(),
                        targetRbac.existing(Labels.ownerKey(old.csv().key())).stream())
                .toList();
    }

    /** Those that outlive the CSV: the users' ClusterRoles for its APIs, its Operator, and a dependency's Subscription. */
    List<KubeObject> lasting(Planned planned) {
        List<ObjectNode> objects = new ArrayList<>();
        Map<String, Map<ApiRoles.Api, Resource>> byStem = new TreeMap<>();
        ApiRoles.apis(planned.csv())
                .forEach(api -> byStem.computeIfAbsent(api.stem(), stem -> new LinkedHashMap<>())
                        .put(api, new KubeObject(api.definedBy().newObject("", api.definition()))));
        byStem.forEach((stem, definitions) -> objects.addAll(ApiRoles.of(stem, definitions)));
        planned.labels().keySet().stream()
                .flatMap(label -> ComponentLabel.operator(label).stream())
                .forEach(name -> objects.add(Operator.TYPE.newObject("", name)));
        if (planned.release().dependency()) {
            objects.add(DependencySubscription.render(
                    planned.release(), new Key(planned.csv().namespace(), "")));
        }
        return objects.stream().map(KubeObject::new).toList();
    }

    /** The OperatorGroup's ClusterRoles, once these CSVs have joined it. */
    List<KubeObject> ofGroup(OperatorGroup group, List<ClusterServiceVersion> joining) {
        List<ClusterServiceVersion> members = Stream.concat(
                        cluster.originals(group.namespace()).stream(), joining.stream())
                .toList();
        return GroupRoles.of(group, members).stream().map(KubeObject::new).toList();
    }

    /** A CSV's copies. One stands for those in every namespace, whose names the viewer may not know. */
    List<KubeObject> copies(ClusterServiceVersion csv) {
        CopyRules rules = Copies.rules(cluster, protectedCopyNamespaces);
        List<String> targets = CopyRules.targets(csv);
        Stream<String> candidates = !targets.contains(Targets.ALL)
                ? targets.stream()
                : rules.disabled()
                        ? protectedCopyNamespaces.stream().sorted()
                        : Stream.of(ObjectChange.EVERY_NAMESPACE);
        return candidates
                .filter(namespace -> rules.belongsIn(namespace, csv))
                .map(namespace -> new KubeObject(ClusterServiceVersion.TYPE.newObject(namespace, csv.name())))
                .toList();
    }

    private static List<KubeObject> ofKind(List<KubeObject> objects, ApiType type) {
        return objects.stream().filter(object -> type.matches(object.gvk())).toList();
    }
}
