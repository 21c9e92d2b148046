package dev.jolm.engine.subscription;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.AddedUpgradeEdge;
import dev.jolm.api.upgrade.DuplicateSubscriptionPolicy;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.engine.resolve.BundleId;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.InstalledRelease;
import dev.jolm.engine.resolve.PackageRequirement;
import dev.jolm.engine.resolve.Resolution;
import dev.jolm.engine.resolve.ResolutionRequest;
import dev.jolm.engine.resolve.Resolver;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Resolves the Subscriptions of one namespace. This is the only place that builds a resolver request from them. */
public final class SubscriptionResolver {
    private final NamespaceResolutionScope scope;
    private final List<Subscription> subscriptions;
    private final List<CsvReplacementChain> operators;
    private final Map<String, CsvReplacementChain> operatorOf = new HashMap<>();

    /** @param csvs the CSVs in the namespace; copied CSVs are ignored */
    public SubscriptionResolver(
            NamespaceResolutionScope scope, List<Subscription> subscriptions, List<ClusterServiceVersion> csvs) {
        this.scope = scope;
        this.subscriptions = subscriptions;
        this.operators = CsvReplacementChain.among(csvs);
        for (Subscription subscription : subscriptions) {
            Optional<CatalogPackage> listed = SubscriptionAmbiguityValidator.catalogOf(subscription, scope.catalogs())
                    .flatMap(catalog -> catalog.find(subscription.spec().name()));
            CsvReplacementChain.of(
                            subscription,
                            operators,
                            csv -> listed.flatMap(found -> found.bundle(csv)).isPresent())
                    .findFirst()
                    .ifPresent(operator -> operatorOf.put(subscription.name(), operator));
        }
    }

    /** Resolves from catalog metadata only. Each Subscription is in exactly one group. */
    public List<ResolvedSubscriptionGroup> resolve() {
        return resolve(Map.of(), Set.of());
    }

    /**
     * A rollback that is refused is tried again together with the operators that were upgraded with it.
     *
     * @param pulled the actual requirements of pulled bundles, which override the catalog metadata
     * @param uninstallable the bundles that an upgrade passes over if a later one leads on
     */
    public List<ResolvedSubscriptionGroup> resolve(
            Map<BundleId, BundleClusterRequirements> pulled, Set<BundleId> uninstallable) {
        List<ResolvedSubscriptionGroup> groups = resolve(pulled, uninstallable, Map.of());
        Map<String, String> impliedPins = new HashMap<>();
        for (Subscription refused : refusedRollbacks(groups)) {
            Predicate<Map<String, String>> allow = pins -> resolve(pulled, uninstallable, pins).stream()
                    .filter(group -> group.includes(refused.name())
                            || pins.keySet().stream().anyMatch(group::includes))
                    .noneMatch(group -> group.outcome() instanceof GroupResolutionOutcome.Failed);
            impliedPins = withFewestOf(pinsToRollBack(refused), impliedPins, allow);
        }
        return impliedPins.isEmpty() ? groups : resolve(pulled, uninstallable, impliedPins);
    }

    /** An operator that is rolled back without need would only upgrade again. If all the pins do not help, none is added. */
    private static Map<String, String> withFewestOf(
            Map<String, String> offered, Map<String, String> known, Predicate<Map<String, String>> allow) {
        Map<String, String> pins = new HashMap<>(offered);
        pins.putAll(known);
        if (pins.equals(known) || !allow.test(pins)) {
            return known;
        }
        offered.forEach((name, version) -> {
            if (!known.containsKey(name)) {
                pins.remove(name);
                if (!allow.test(pins)) {
                    pins.put(name, version);
                }
            }
        });
        return pins;
    }

    private static List<Subscription> refusedRollbacks(List<ResolvedSubscriptionGroup> groups) {
        return groups.stream()
                .filter(group -> group.outcome() instanceof GroupResolutionOutcome.Failed failed
                        && failed.cause().equals(GroupResolutionOutcome.Failed.ROLLBACK_REFUSED))
                .flatMap(group -> group.subscriptions().stream())
                .toList();
    }

    /** The versions to resolve Subscriptions at, by name. None is outside its Subscription's own pin. */
    private Map<String, String> pinsToRollBack(Subscription refused) {
        // Without a pin, an operator that is already following another back would be told to turn around.
        Optional<Version> underWay = newestCsv(refused)
                .filter(csv -> RollbackAnnotations.isRollback(csv) && !csv.hasBeen(CsvPhase.Succeeded))
                .flatMap(ClusterServiceVersion::version)
                .filter(version -> !VersionPin.excludes(refused, version));
        if (underWay.isPresent()) {
            return Map.of(refused.name(), underWay.get().toString());
        }
        Map<String, ReleaseHistoryEntry> companions = JointRollback.companions(refused, subscriptions);
        Map<String, String> pins = new TreeMap<>();
        for (Subscription other : subscriptions) {
            ReleaseHistoryEntry earlier = companions.get(other.name());
            if (earlier != null && !VersionPin.excludes(other, earlier.parsedVersion())) {
                pins.put(other.name(), earlier.version());
            }
        }
        return pins;
    }

    private List<ResolvedSubscriptionGroup> resolve(
            Map<BundleId, BundleClusterRequirements> pulled,
            Set<BundleId> uninstallable,
            Map<String, String> impliedPins) {
        List<ResolvedSubscriptionGroup> groups = new ArrayList<>();
        Map<String, Subscription> inEffect = new HashMap<>();
        for (Subscription subscription : subscriptions) {
            DuplicateSubscriptionPolicy.successor(subscription, subscriptions)
                    .ifPresentOrElse(
                            successor -> groups.add(superseded(subscription, successor)),
                            () -> inEffect.put(subscription.name(), subscription));
        }
        var request = new ResolutionRequest(
                inEffect.values().stream()
                        .map(subscription -> requirement(subscription, uninstallable, impliedPins))
                        .toList(),
                installed(),
                scope.catalogs(),
                target(pulled));
        for (Resolution.Group group : Resolver.resolve(request).groups()) {
            groups.add(new ResolvedSubscriptionGroup(
                    group.members().stream()
                            .map(member -> resolved(requireNonNull(inEffect.get(member.name())), member))
                            .toList(),
                    group.outcome()));
        }
        groups.sort(comparing(group -> group.members().get(0).name()));
        return List.copyOf(groups);
    }

    private PackageRequirement requirement(
            Subscription subscription, Set<BundleId> uninstallable, Map<String, String> impliedPins) {
        Optional<ClusterServiceVersion> installed = newestCsv(subscription);
        return new PackageRequirement(
                new PackageRequirement.Owner(
                        Subscription.TYPE.kind(),
                        subscription.name(),
                        KubeTimeFormat.parse(subscription.text("/metadata/creationTimestamp"))
                                .orElse(Instant.MIN)),
                subscription.catalog(),
                subscription.spec().name(),
                subscription.spec().channel(),
                subscription.spec().startingCSV(),
                impliedPins.getOrDefault(
                        subscription.name(), VersionPin.textOf(subscription).orElse("")),
                installed.map(Resource::name).orElse(""),
                HistoryEntryConverter.of(subscription),
                new PackageRequirement.Shortcuts(
                        AddedUpgradeEdge.of(subscription),
                        uninstallable.stream()
                                .filter(id -> id.catalog().equals(subscription.catalog())
                                        && id.packageName()
                                                .equals(subscription.spec().name()))
                                .map(BundleId::name)
                                .collect(toSet())),
                options(subscription),
                new SubscriptionAmbiguityValidator(subscriptions, scope.catalogs())
                        .check(subscription, installed.isPresent()));
    }

    private static Set<PackageRequirement.Option> options(Subscription subscription) {
        Set<PackageRequirement.Option> options = EnumSet.noneOf(PackageRequirement.Option.class);
        if (subscription.annotation(Labels.GENERATED_BY).isPresent()) {
            options.add(PackageRequirement.Option.DEPENDENCY);
        }
        if (subscription.needsApproval() || UpgradeAnnotations.holdsNewPermissions(subscription)) {
            options.add(PackageRequirement.Option.NEEDS_APPROVAL);
        }
        if (UpgradeAnnotations.deadline(subscription).isPresent()) {
            options.add(PackageRequirement.Option.ROLL_BACK_ON_FAILURE);
        }
        return options;
    }

    /** An operator that declares no package is assumed to belong to the package that its Subscriptions agree on. */
    private List<InstalledRelease> installed() {
        Map<CsvReplacementChain, String> packages = new HashMap<>();
        for (Subscription subscription : subscriptions) {
            CsvReplacementChain operator = operatorOf.get(subscription.name());
            if (operator != null) {
                packages.merge(operator, subscription.spec().name(), (one, other) -> one.equals(other) ? one : "");
            }
        }
        return operators.stream()
                .map(operator -> operator.toRelease(
                        packages.getOrDefault(operator, ""), scope.failForward(), scope.stuckBefore()))
                .toList();
    }

    private ResolutionRequest.Target target(Map<BundleId, BundleClusterRequirements> pulled) {
        return new ResolutionRequest.Target(
                scope.namespace(),
                scope.kubeVersion(),
                scope.installModes(),
                packageName -> Subscription.converts(subscriptions, packageName),
                pulled,
                scope.serving().stream().map(CsvReplacementChain::releaseOf).toList(),
                () -> scope.served().stream()
                        .map(CsvReplacementChain::releaseOf)
                        .toList());
    }

    private ResolvedSubscription resolved(Subscription subscription, Resolution.Member member) {
        CsvReplacementChain operator = operatorOf.get(subscription.name());
        boolean ownPin = VersionPin.textOf(subscription)
                .orElse("")
                .equals(member.requirement().versionRange());
        return new ResolvedSubscription(
                subscription,
                operator == null ? null : operator.reported(scope.stuckBefore()),
                member.notes().stream()
                        .filter(note -> ownPin || note.reason() != UpgradeHeldBackNote.Reason.Pinned)
                        .toList(),
                member.deprecations(),
                operator == null ? List.of() : operator.replaced(),
                member.needsRollback(),
                member.lacksDependency(),
                member.upcoming());
    }

    private ResolvedSubscriptionGroup superseded(Subscription generated, Subscription successor) {
        return new ResolvedSubscriptionGroup(
                List.of(ResolvedSubscription.unresolved(
                        generated, newestCsv(generated).orElse(null))),
                SubscriptionAmbiguityValidator.superseded(generated, successor));
    }

    private Optional<ClusterServiceVersion> newestCsv(Subscription subscription) {
        return Optional.ofNullable(operatorOf.get(subscription.name())).map(CsvReplacementChain::newest);
    }
}
