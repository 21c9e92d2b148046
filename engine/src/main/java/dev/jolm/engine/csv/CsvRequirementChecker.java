package dev.jolm.engine.csv;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.CsvStatus.Dependent;
import dev.jolm.api.v0.CsvStatus.Requirement;
import dev.jolm.api.v0.RequirementStatus;
import dev.jolm.engine.rbac.PolicyRuleCoverage;
import dev.jolm.engine.render.ApiServiceRenderer;
import dev.jolm.engine.render.ConversionWebhookRenderer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks a CSV's requirements against the cluster, for {@code status.requirementStatus}. */
public final class CsvRequirementChecker {
    private static final int SHOWN = 3;

    private final ClusterServiceVersion csv;
    private final CsvReplacementRelations lineage;
    private final CsvRequirementLookup cluster;

    private CsvRequirementChecker(
            ClusterServiceVersion csv, CsvReplacementRelations lineage, CsvRequirementLookup cluster) {
        this.csv = csv;
        this.lineage = lineage;
        this.cluster = cluster;
    }

    public static List<Requirement> of(
            ClusterServiceVersion csv, CsvReplacementRelations lineage, CsvRequirementLookup cluster) {
        var check = new CsvRequirementChecker(csv, lineage, cluster);
        CsvSpec spec = csv.spec();
        return Stream.of(
                        check.kubeVersion().stream(),
                        check.crds(),
                        check.requiredApiServices(),
                        spec.ownedApiServices().stream().map(check::ownedApiService),
                        spec.nativeAPIs().stream().map(check::nativeApi),
                        accounts(csv).stream().map(check::account))
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }

    public static SortedSet<String> accounts(ClusterServiceVersion csv) {
        return Stream.concat(csv.spec().permissions().stream(), csv.spec().clusterPermissions().stream())
                .map(CsvSpec.Permission::serviceAccountName)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public static boolean isMet(Requirement requirement) {
        return requirement.hasStatus(RequirementStatus.Present)
                || requirement.hasStatus(RequirementStatus.DeploymentFound);
    }

    /** Lists the first few unmet requirements; empty if all are met. */
    public static Optional<String> summary(List<Requirement> all) {
        List<String> unmet = all.stream()
                .filter(one -> !isMet(one))
                .map(one -> one.kind() + " " + one.name() + " (" + one.message() + ")")
                .toList();
        return unmet.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "one or more requirements couldn't be found: " + UntrustedTextFormatter.list(unmet, SHOWN));
    }

    private Optional<Requirement> kubeVersion() {
        String text = csv.spec().minKubeVersion();
        if (text.isEmpty()) {
            return Optional.empty();
        }
        Gvk kind = ClusterServiceVersion.TYPE.gvk();
        Optional<Version> least = Version.tolerant(text).map(Version::core);
        if (least.isEmpty()) {
            return Optional.of(entry(
                    kind,
                    csv.name(),
                    RequirementStatus.PresentNotSatisfied,
                    "spec.minKubeVersion \"" + text + "\" is not a valid version; use a form such as 1.30 or 1.30.2"));
        }
        // Clusters are not downgraded, so once this is met the version need not be requested again.
        Requirement met = entry(
                kind,
                csv.name(),
                RequirementStatus.Present,
                "the cluster runs Kubernetes " + least.get() + " or later");
        return Optional.of(
                csv.status().requirementStatus().contains(met)
                                || cluster.kubeVersion().compareTo(least.get()) >= 0
                        ? met
                        : entry(
                                kind,
                                csv.name(),
                                RequirementStatus.PresentNotSatisfied,
                                "spec.minKubeVersion is " + least.get() + " and the cluster runs "
                                        + cluster.kubeVersion()
                                        + "; upgrade the cluster, or install an older release"));
    }

    private Stream<Requirement> crds() {
        Map<String, CsvSpec.CrdDescription> byName = new TreeMap<>();
        Stream.concat(csv.spec().requiredCrds().stream(), csv.spec().ownedCrds().stream())
                .forEach(crd -> byName.put(crd.name(), crd));
        return byName.values().stream().map(this::crd);
    }

    private Requirement crd(CsvSpec.CrdDescription wanted) {
        Gvk kind = BuiltInTypes.CRD.gvk();
        Resource crd = cluster.crd(wanted.name()).orElse(null);
        if (crd == null) {
            return entry(kind, wanted.name(), RequirementStatus.NotPresent, "CRD is not present");
        }
        // The CSV's conversion webhook will make suspended versions served again.
        boolean resumes = ConversionWebhookRenderer.crds(csv).contains(crd.name())
                && Crd.of(crd).suspendedVersions().contains(wanted.version());
        if (!Crd.of(crd).serves(wanted.version()) && !resumes) {
            return entry(kind, crd.name(), RequirementStatus.NotPresent, "CRD version not served");
        }
        if (!crd.isTrue("Established") || !crd.isTrue("NamesAccepted")) {
            boolean clash =
                    crd.rawCondition("NamesAccepted").path("status").asText().equals("False");
            return entry(
                    kind,
                    crd.name(),
                    RequirementStatus.PresentNotAvailable,
                    clash
                            ? "CRD names are not accepted: "
                                    + crd.rawCondition("NamesAccepted")
                                            .path("message")
                                            .asText()
                            : "CRD is not established yet");
        }
        if (csv.spec().ownedCrds().contains(wanted)
                && !cameWith(crd, csv)
                && lineage.earlier().stream().anyMatch(old -> cameWith(crd, old))) {
            return entry(
                    kind,
                    crd.name(),
                    RequirementStatus.PresentNotSatisfied,
                    "CRD has not been updated from the previous release yet");
        }
        return present(kind, crd, "CRD is present and Established condition is true");
    }

    private static boolean cameWith(Resource crd, ClusterServiceVersion release) {
        return crd.annotation(Labels.installedAlongside(release.key())).isPresent();
    }

    private Stream<Requirement> requiredApiServices() {
        Gvk kind = BuiltInTypes.API_SERVICE.gvk();
        return csv.spec().requiredApiServices().stream()
                .map(CsvSpec.ApiServiceDescription::gvk)
                .filter(api -> !csv.providedApis().contains(api))
                .map(api -> cluster.apiService(ApiServiceRenderer.name(api))
                        .filter(found -> found.isTrue("Available") && cluster.serves(api))
                        .map(found -> present(kind, found, "APIService is available"))
                        .orElseGet(() -> entry(
                                kind,
                                ApiServiceRenderer.name(api),
                                RequirementStatus.NotPresent,
                                "no available APIService serves " + api
                                        + "; install or fix the operator that provides it")));
    }

    private Requirement ownedApiService(CsvSpec.ApiServiceDescription api) {
        boolean found = csv.spec().deployments().stream()
                .anyMatch(deployment -> deployment.name().equals(api.deploymentName()));
        return found
                ? entry(
                        BuiltInTypes.API_SERVICE.gvk(),
                        ApiServiceRenderer.name(api.gvk()),
                        RequirementStatus.DeploymentFound,
                        "served by Deployment " + api.deploymentName())
                : entry(
                        BuiltInTypes.API_SERVICE.gvk(),
                        ApiServiceRenderer.name(api.gvk()),
                        RequirementStatus.DeploymentNotFound,
                        "deploymentName \"" + api.deploymentName() + "\" must name one of the CSV's Deployments");
    }

    private Requirement nativeApi(Gvk api) {
        return cluster.serves(api)
                ? entry(api, ApiServiceRenderer.name(api), RequirementStatus.Present, "the cluster serves this API")
                : entry(
                        api,
                        ApiServiceRenderer.name(api),
                        RequirementStatus.NotPresent,
                        "the cluster does not serve this API");
    }

    private Requirement account(String name) {
        Gvk kind = BuiltInTypes.SERVICE_ACCOUNT.gvk();
        var key = new ObjectKey(csv.namespace(), name);
        Resource account = cluster.account(key).orElse(null);
        if (account == null) {
            return entry(kind, name, RequirementStatus.NotPresent, "the ServiceAccount does not exist");
        }
        List<OwnerReference> owners = account.owners().stream()
                .filter(owner -> owner.kind().equals(csv.kind()))
                .toList();
        // A successor that took the ServiceAccount over waits for this CSV to be healthy.
        if (!owners.isEmpty()
                && Stream.concat(Stream.of(csv), lineage.later().stream())
                        .noneMatch(one ->
                                owners.stream().anyMatch(owner -> owner.uid().equals(one.uid())))) {
            return entry(
                    kind,
                    name,
                    RequirementStatus.PresentNotSatisfied,
                    "the ServiceAccount belongs to CSV " + owners.get(0).name()
                            + "; add this CSV to its owner references");
        }
        List<Dependent> rules = Stream.concat(
                        rules(key, csv.spec().permissions(), csv.namespace()),
                        rules(key, csv.spec().clusterPermissions(), ""))
                .toList();
        Optional<Dependent> lacking = rules.stream()
                .filter(rule -> !rule.hasStatus(RequirementStatus.Satisfied))
                .findFirst();
        return new Requirement(
                kind.group(),
                kind.version(),
                kind.kind(),
                name,
                (lacking.isEmpty() ? RequirementStatus.Present : RequirementStatus.PresentNotSatisfied).name(),
                lacking.map(rule -> "no role grants it the " + rule.message())
                        .orElse("the ServiceAccount has all required permissions"),
                "",
                rules);
    }

    private Stream<Dependent> rules(ObjectKey account, List<CsvSpec.Permission> permissions, String namespace) {
        List<CsvSpec.PolicyRule> granted = cluster.granted(account, namespace);
        Gvk rbac = BuiltInTypes.ROLE.gvk();
        return permissions.stream()
                .filter(permission -> permission.serviceAccountName().equals(account.name()))
                .flatMap(permission -> permission.rules().stream())
                .map(rule -> new Dependent(
                        rbac.group(),
                        rbac.version(),
                        "PolicyRule",
                        (PolicyRuleCoverage.covers(granted, rule)
                                        ? RequirementStatus.Satisfied
                                        : RequirementStatus.NotSatisfied)
                                .name(),
                        (namespace.isEmpty() ? "cluster" : "namespaced") + " rule:" + Json.tree(rule),
                        ""));
    }

    private static Requirement present(Gvk kind, Resource found, String message) {
        return new Requirement(
                kind.group(),
                kind.version(),
                kind.kind(),
                found.name(),
                RequirementStatus.Present.name(),
                message,
                found.uid(),
                List.of());
    }

    private static Requirement entry(Gvk kind, String name, RequirementStatus status, String message) {
        return new Requirement(kind.group(), kind.version(), kind.kind(), name, status.name(), message, "", List.of());
    }
}
