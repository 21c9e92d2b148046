package dev.jolm.client.installed;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.DuplicateSubscriptionPolicy;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.engine.csv.CsvPhaseHistory;
import dev.jolm.engine.health.HeldBackUpgrade;
import dev.jolm.engine.subscription.CsvReplacementChain;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An operator in a namespace, at any stage of its install.
 *
 * @param csvs newest first; there are several during an upgrade
 */
public record InstalledOperator(
        String namespace, String packageName, Optional<Subscription> subscription, List<ClusterServiceVersion> csvs) {

    /** Each Subscription with its CSVs, then CSVs without a Subscription. An empty namespace means all namespaces. */
    public static List<InstalledOperator> all(KubeClient kube, String namespace) {
        return among(
                subscriptions(kube, namespace),
                kube
                        .list(
                                ClusterServiceVersion.TYPE,
                                ListOptions.in(namespace).labelled("!" + Labels.COPIED_FROM))
                        .stream()
                        .map(found -> ClusterServiceVersion.of(found.json()))
                        .toList());
    }

    public static List<Subscription> subscriptions(KubeClient kube, String namespace) {
        try {
            return kube.list(Subscription.TYPE, ListOptions.in(namespace)).stream()
                    .map(found -> Subscription.of(found.json()))
                    .toList();
        } catch (ApiException e) {
            if (e.isNotFound()) {
                throw new InputException(
                        "OLM is not installed on the cluster at " + kube.server() + "; see 'jolm setup'", e);
            }
            throw e;
        }
    }

    public static List<InstalledOperator> among(List<Subscription> subscriptions, List<ClusterServiceVersion> csvs) {
        Map<String, List<CsvReplacementChain>> unclaimed = new TreeMap<>();
        csvs.stream()
                .collect(groupingBy(Resource::namespace))
                .forEach((namespace, own) -> unclaimed.put(namespace, new ArrayList<>(CsvReplacementChain.among(own))));
        List<InstalledOperator> operators = new ArrayList<>();
        // If another Subscription has superseded a generated one, the CSVs belong to that other Subscription.
        for (Subscription subscription : subscriptions.stream()
                .sorted(comparing(one -> DuplicateSubscriptionPolicy.successor(one, subscriptions)
                        .isPresent()))
                .toList()) {
            String packageName = subscription.spec().name();
            List<CsvReplacementChain> free = unclaimed.getOrDefault(subscription.namespace(), new ArrayList<>());
            List<CsvReplacementChain> own = CsvReplacementChain.of(subscription, free, packageName::equals)
                    .toList();
            free.removeAll(own);
            operators.add(new InstalledOperator(
                    subscription.namespace(), packageName, Optional.of(subscription), csvsOf(own)));
        }
        unclaimed.forEach((namespace, chains) -> chains.stream()
                .collect(groupingBy(InstalledOperator::packageOf, LinkedHashMap::new, Collectors.toList()))
                .forEach((packageName, own) ->
                        operators.add(new InstalledOperator(namespace, packageName, Optional.empty(), csvsOf(own)))));
        return operators;
    }

    /**
     * The operator with a Subscription, package or CSV of this name.
     *
     * @throws InputException with a hint, if there is none
     */
    public static InstalledOperator find(KubeClient kube, String namespace, String name) {
        return find(kube, all(kube, namespace), new ObjectKey(namespace, name));
    }

    /** As above, among the operators of that namespace. */
    public static InstalledOperator find(KubeClient kube, List<InstalledOperator> operators, ObjectKey name) {
        return named(operators, name.name()).orElseThrow(() -> unknown(kube, name.namespace(), name.name()));
    }

    /** A match on the Subscription name takes precedence. */
    public static Optional<InstalledOperator> named(List<InstalledOperator> operators, String name) {
        return Stream.<Predicate<InstalledOperator>>of(
                        operator -> operator.name().equals(name),
                        operator -> operator.packageName.equals(name),
                        operator -> operator.has(name))
                .flatMap(rule -> operators.stream().filter(rule))
                .findFirst();
    }

    /** Reuses the hints of {@code jolm why}, which also follows a copied CSV to its original. */
    public static InputException unknown(KubeClient kube, String namespace, String name) {
        try {
            List<TroubleshootingReport> found = new OperatorTroubleshooter(kube).explain(namespace, name);
            return new InputException(
                    name.isEmpty() || found.isEmpty()
                            ? "specify an operator by its Subscription, package or CSV name"
                            : name + " is not installed in namespace " + namespace + ", but targets it; add -n "
                                    + found.get(0).namespace());
        } catch (InputException hinted) {
            return hinted;
        }
    }

    /** The Subscription name, or the package name if there is no Subscription. */
    public String name() {
        return subscription.map(Resource::name).orElse(packageName);
    }

    public ObjectKey key() {
        return new ObjectKey(namespace, name());
    }

    public boolean has(String csvName) {
        return csvs.stream().anyMatch(csv -> csv.name().equals(csvName));
    }

    public Optional<ClusterServiceVersion> newest() {
        return csvs.stream().findFirst();
    }

    /** The release whose pods run. It is not the newest while an upgrade has not begun to roll out. */
    public Optional<ClusterServiceVersion> running() {
        return csvs.stream().filter(CsvPhaseHistory::hasStarted).findFirst().or(this::newest);
    }

    /** Whether its Subscription knows of a newer release that is held back, outside the pin, or planned and not yet created. */
    public boolean isOutdated() {
        return subscription
                .filter(found -> !found.status().installedCSV().isEmpty())
                .filter(found -> HeldBackUpgrade.of(found).isPresent()
                        || (!found.status().currentCSV().equals(found.status().installedCSV())
                                && found.condition(SubscriptionConditionType.RolledBack)
                                        .filter(rollback -> !rollback.holds())
                                        .isEmpty()))
                .isPresent();
    }

    /** Whether its Subscription was generated by an InstallPlan rather than created by a user. */
    public boolean isDependency() {
        return subscription
                .flatMap(found -> found.annotation(Labels.GENERATED_BY))
                .isPresent();
    }

    /** @throws InputException if it has none */
    public Subscription requireSubscription() {
        return subscription.orElseThrow(() ->
                new InputException(packageName + " in namespace " + namespace + " has no Subscription; 'jolm install "
                        + packageName + " -n " + namespace + "' creates one that adopts it"));
    }

    /** The properties that its bundle declared; empty for a CSV that was applied directly. */
    public static List<BundleProperty> properties(ClusterServiceVersion csv) {
        try {
            return csv.annotation(Labels.PROPERTIES)
                    .map(CsvPropertiesAnnotation::read)
                    .orElse(List.of());
        } catch (InputException edited) {
            return List.of();
        }
    }

    /** Falls back to the CSV name if the CSV declares no package. */
    private static String packageOf(CsvReplacementChain chain) {
        return chain.declaredPackage().orElse(chain.newest().name());
    }

    private static List<ClusterServiceVersion> csvsOf(List<CsvReplacementChain> chains) {
        return chains.stream().flatMap(chain -> chain.csvs().stream()).toList();
    }
}
