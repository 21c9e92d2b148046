package dev.jolm.client.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.ObjectNames;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.DeclaredManifest;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The manifests that install a cluster's operators again, each at the release that it has now.
 *
 * @param manifests in the order to apply them
 * @param notes what they leave out
 */
public record OperatorExport(List<ObjectNode> manifests, List<String> notes) {
    /** @param namespace empty for all */
    public static OperatorExport read(KubeClient kube, String namespace) {
        List<InstalledOperator> operators = InstalledOperator.all(kube, namespace);
        List<String> notes = new ArrayList<>();
        List<ObjectNode> objects = new ArrayList<>();
        Set<String> namespaces = new TreeSet<>();
        if (namespace.isEmpty()) {
            kube.list(OlmConfig.TYPE, ListOptions.ALL).forEach(config -> objects.add(DeclaredManifest.of(config)));
        }
        for (KubeObject source : kube.list(CatalogSource.TYPE, ListOptions.in(namespace))) {
            objects.add(DeclaredManifest.of(source));
            Stream.concat(
                            Json.texts(source.json().at("/spec/secrets")).stream()
                                    .map(name -> "Secret " + name),
                            Stream.of(source.text("/spec/configMap"))
                                    .filter(name -> !name.isEmpty())
                                    .map(name -> "ConfigMap " + name))
                    .forEach(needed -> notes.add(source.describe() + " also needs " + needed + "; back that up too"));
        }
        for (KubeObject found : kube.list(OperatorGroup.TYPE, ListOptions.in(namespace))) {
            OperatorGroup group = OperatorGroup.of(found.json());
            objects.add(withoutClaims(group));
            namespaces.addAll(group.spec().targetNamespaces());
            group.serviceAccount()
                    .ifPresent(account -> notes.add(group.describe() + " also needs ServiceAccount " + account.name()
                            + " and its roles; back those up too"));
        }
        for (InstalledOperator operator : operators) {
            operator.subscription()
                    .ifPresentOrElse(
                            subscription -> objects.add(atInstalledRelease(subscription, operator, notes)),
                            () -> notes.add(
                                    operator.name() + " in namespace " + operator.namespace()
                                            + " has no Subscription, so it is left out; back up the manifests that installed it"));
        }
        objects.forEach(object -> namespaces.add(new KubeObject(object).namespace()));
        namespaces.removeIf(name -> !ObjectNames.valid(name).equals(name));
        return new OperatorExport(
                Stream.concat(namespaces.stream().flatMap(name -> namespace(kube, name, notes)), objects.stream())
                        .toList(),
                notes);
    }

    /** During an upgrade, that is the release that last succeeded. */
    private static ObjectNode atInstalledRelease(
            Subscription subscription, InstalledOperator operator, List<String> notes) {
        ObjectNode manifest = DeclaredManifest.of(subscription);
        operator.csvs().stream()
                .filter(csv -> csv.hasBeen(CsvPhase.Succeeded))
                .findFirst()
                .or(operator::newest)
                .ifPresent(csv -> {
                    manifest.withObjectProperty("spec").put("startingCSV", csv.name());
                    // A pin outranks startingCSV.
                    if (VersionPin.excludes(subscription, csv)) {
                        manifest.withObject("/metadata/annotations")
                                .put(UpgradeAnnotations.VERSION, csv.spec().version());
                        notes.add(subscription.describe() + " is exported with the pin "
                                + csv.spec().version() + ", which runs, and not "
                                + VersionPin.textOf(subscription).orElse("") + "; change it again after a restore");
                    }
                });
        return manifest;
    }

    /** jolm computes an OperatorGroup's provided APIs, unless they are static. */
    private static ObjectNode withoutClaims(OperatorGroup group) {
        ObjectNode copy = group.json().deepCopy();
        if (!group.spec().staticProvidedAPIs()) {
            copy.withObject("/metadata/annotations").remove(Labels.PROVIDED_APIS);
        }
        return DeclaredManifest.of(new KubeObject(copy));
    }

    private static Stream<ObjectNode> namespace(KubeClient kube, String name, List<String> notes) {
        try {
            return kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(name)).stream()
                    .map(found -> DeclaredManifest.of(found).without("spec"));
        } catch (ApiException e) {
            if (!e.isForbidden()) {
                throw e;
            }
            notes.add("you do not have permission to read Namespace " + name + ", so it is left out");
            return Stream.empty();
        }
    }
}
