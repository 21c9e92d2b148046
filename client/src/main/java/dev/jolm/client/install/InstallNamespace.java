package dev.jolm.client.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.FlagHintException;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The namespace of an install, which need not exist, and its OperatorGroup. */
record InstallNamespace(KubeClient kube, String namespace, Optional<OperatorGroup> group) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?");

    /** @throws InputException if it has several OperatorGroups */
    static InstallNamespace read(KubeClient kube, String namespace) {
        return new InstallNamespace(kube, namespace, groupIn(kube, requireName(namespace)));
    }

    static boolean isName(String namespace) {
        return NAME.matcher(namespace).matches();
    }

    static String requireName(String namespace) {
        if (!isName(namespace)) {
            throw new InputException("\"" + namespace
                    + "\" is not a valid namespace name; use at most 63 lower-case letters, digits and dashes");
        }
        return namespace;
    }

    /** A new OperatorGroup that targets these namespaces; empty means all namespaces. */
    OperatorGroup newGroup(List<String> targets) {
        ObjectNode made = OperatorGroup.TYPE.newObject(namespace(), namespace());
        ObjectNode spec = made.putObject("spec");
        targets.forEach(target -> spec.withArrayProperty("targetNamespaces").add(requireName(target)));
        return OperatorGroup.of(made);
    }

    /** @throws InputException if the existing OperatorGroup has different targets */
    void requireTargets(List<String> wanted) {
        group.filter(found -> !targets(found).equals(wanted)).ifPresent(found -> {
            throw targetMismatch(found, "not " + describeTargets(wanted));
        });
    }

    InputException targetMismatch(OperatorGroup found, String problem) {
        return new FlagHintException(
                found.describe() + " targets " + describeTargets(targets(found)) + ", " + problem
                        + ". A namespace can have only one OperatorGroup, so install in another namespace",
                "-n",
                ", or edit that OperatorGroup");
    }

    /** The writes that create any missing namespaces and the OperatorGroup. */
    List<PlannedClusterWrite> edits(Optional<OperatorGroup> newGroup, String packageName) {
        List<PlannedClusterWrite> edits = new ArrayList<>(namespaceEdit(namespace));
        newGroup.ifPresent(made -> {
            made.spec().targetNamespaces().stream()
                    .filter(target -> !target.equals(namespace()))
                    .forEach(target -> edits.addAll(namespaceEdit(target)));
            edits.add(new PlannedClusterWrite(
                    PlannedClusterWrite.describe(made.json(), "targeting " + describeTargets(targets(made))),
                    Optional.of(made.json()),
                    writer -> create(writer, made, packageName)));
        });
        return edits;
    }

    static List<String> targets(OperatorGroup group) {
        return (TargetNamespaceCalculator.bySelector(group)
                        ? group.status().namespaces()
                        : group.spec().targetNamespaces())
                .stream().distinct().sorted().toList();
    }

    /** Assumes that a namespace exists if the caller cannot read it, because they could not create it either. */
    List<PlannedClusterWrite> namespaceEdit(String name) {
        Optional<KubeObject> live;
        try {
            live = kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(name));
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return List.of();
            }
            throw e;
        }
        if (live.filter(Resource::isDeleting).isPresent()) {
            throw new InputException(
                    "namespace " + name + " is being deleted; wait until it is gone, or choose another");
        }
        return live.isPresent()
                ? List.of()
                : List.of(PlannedClusterWrite.create(
                        BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", name), ""));
    }

    /** Checks again first, because a second OperatorGroup would stop every operator in the namespace. */
    private void create(KubeClient writer, OperatorGroup made, String packageName) {
        Optional<OperatorGroup> now = groupIn(writer, namespace());
        if (now.isEmpty()) {
            writer.create(OperatorGroup.TYPE, InstalledForAnnotation.marked(made.json(), packageName));
        } else if (!targets(now.get()).equals(targets(made))) {
            throw ApiException.conflict(now.get().describe() + " was created after the preview; try again");
        }
    }

    private static Optional<OperatorGroup> groupIn(KubeClient kube, String namespace) {
        List<KubeObject> groups = kube.list(OperatorGroup.TYPE, ListOptions.in(namespace));
        if (groups.size() > 1) {
            throw new FlagHintException(
                    "namespace " + namespace + " has " + groups.size() + " OperatorGroups ("
                            + UntrustedTextFormatter.list(
                                    groups.stream().map(Resource::name).toList(), 5)
                            + "), but only one is allowed; delete the others, or install in another namespace",
                    "-n");
        }
        return groups.stream().findFirst().map(found -> OperatorGroup.of(found.json()));
    }

    private static String describeTargets(List<String> targets) {
        return targets.isEmpty() ? "all namespaces" : UntrustedTextFormatter.list(targets, 5);
    }
}
