package dev.jolm.client.resolve;

import static java.util.Comparator.comparing;

import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.client.install.SubscriptionRequest;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.resolve.VisibleCatalog;
import dev.jolm.engine.subscription.NamespaceResolutionScope;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.engine.subscription.ResolvedSubscriptionGroup;
import dev.jolm.engine.subscription.UpgradeSimulator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves installs and upgrades from one catalog for an assumed cluster, without connecting to one. */
public final class OfflineResolver {
    private static final String NAMESPACE = "preview";

    private final ObjectKey key;
    private final CatalogLoadResult source;
    private final Target target;

    /**
     * The cluster and the OperatorGroup to assume.
     *
     * @param kubeVersion null to ignore {@code minKubeVersion}
     * @param installMode null to ignore install modes
     * @param convert whether bundles with removed APIs are converted
     */
    public record Target(
            @Nullable Version kubeVersion, @Nullable InstallMode installMode, boolean convert) {}

    /** {@code name} is the catalog's name in messages. */
    public OfflineResolver(String name, CatalogLoadResult source, Target target) {
        this.key = ObjectKey.cluster(name);
        this.source = source;
        this.target = target;
    }

    /**
     * Resolves these packages together.
     *
     * @param channel empty for each package's default channel
     */
    public ResolveReport install(List<String> packages, String channel) {
        return simulate(packages.stream().distinct().toList(), channel, List.of(), List.of());
    }

    /**
     * Resolves every upgrade step of a package.
     *
     * @param from the name or version of the installed release
     * @throws InputException if that is neither a known release nor a version
     */
    public ResolveReport upgrade(String packageName, String channel, String from) {
        CatalogPackage found = source.catalog().find(packageName).orElse(null);
        if (found == null) {
            return install(List.of(packageName), channel);
        }
        Optional<Bundle> known = find(found, from);
        Bundle installed = known.orElseGet(() -> assumed(found, from));
        var assumption = new ResolveReport.Problem(
                packageName,
                "ReleaseNotInCatalog",
                from + " is not in the catalog, so it is assumed to be named " + installed.name()
                        + " and to have no dependencies.");
        return simulate(
                List.of(packageName),
                channel,
                List.of(ClusterServiceVersion.of(UpgradeSimulator.csvOf(installed))),
                known.isPresent() ? List.of() : List.of(assumption));
    }

    /** Resolves every package separately, in name order. Unreadable packages are reported as failures. */
    public List<ResolveReport> installEach() {
        SortedMap<String, ResolveReport> resolveReports = new TreeMap<>();
        source.catalog().packages().keySet().forEach(name -> resolveReports.put(name, install(List.of(name), "")));
        source.errors().stream()
                .filter(error -> !error.packageName().isEmpty())
                .forEach(error -> resolveReports.putIfAbsent(error.packageName(), unreadable(error)));
        return List.copyOf(resolveReports.values());
    }

    private static ResolveReport unreadable(CatalogProblem error) {
        var failure = new ResolveReport.Problem(
                error.packageName(), "InvalidPackage", error.location() + ": " + error.message());
        return new ResolveReport(List.of(error.packageName()), List.of(), List.of(), List.of(failure));
    }

    private ResolveReport simulate(
            List<String> packages,
            String channel,
            List<ClusterServiceVersion> installed,
            List<ResolveReport.Problem> assumptions) {
        InstallMode mode = target.installMode();
        var scope = NamespaceResolutionScope.standalone(
                NAMESPACE,
                VisibleCatalog.of(key, 0, source.catalog()),
                target.kubeVersion(),
                mode == null ? Set.of() : Set.of(mode));
        List<Subscription> subscriptions = packages.stream()
                .map(name -> new SubscriptionRequest(key, name, channel, "", target.convert()).subscription(NAMESPACE))
                .toList();
        UpgradeSimulator.UpgradePath path = new UpgradeSimulator(
                        scope, subscriptions, installed, UpgradeSimulator.Bundles.FROM_CATALOGS)
                .run(group -> true, Integer.MAX_VALUE);

        List<ResolveReport.Step> steps = new ArrayList<>();
        List<ResolveReport.Problem> notes = new ArrayList<>(assumptions);
        for (int round = 1; round <= path.steps().size(); round++) {
            List<ResolvedSubscriptionGroup> groups = path.steps().get(round - 1);
            // A later step may clear what holds an upgrade back, so only the holds that remain at the end are reported.
            members(groups)
                    .filter(member -> member.installed() == null)
                    .flatMap(OfflineResolver::notes)
                    .forEach(notes::add);
            for (ResolvedSubscriptionGroup group : groups) {
                for (SelectedBundle choice : group.outcome().choices()) {
                    steps.add(step(round, choice, group, packages));
                    notes.addAll(removedApis(choice.bundle()));
                    uncheckedRequirements(choice.bundle()).ifPresent(notes::add);
                }
            }
        }
        members(path.end()).flatMap(OfflineResolver::notes).forEach(notes::add);
        return new ResolveReport(packages, List.copyOf(steps), firstOfEachReason(notes), failures(path.end()));
    }

    private static ResolveReport.Step step(
            int round, SelectedBundle choice, ResolvedSubscriptionGroup group, List<String> packages) {
        Bundle bundle = choice.bundle();
        boolean upgrade = group.members().stream()
                .anyMatch(member ->
                        member.installed() != null && choice.requirements().contains(member.name()));
        return new ResolveReport.Step(
                round,
                bundle.packageName(),
                bundle.name(),
                bundle.version().toString(),
                choice.channel(),
                upgrade ? choice.replaces() : "",
                !packages.contains(bundle.packageName()),
                bundle.image());
    }

    /** Can only be checked if the catalog includes the manifests. */
    private List<ResolveReport.Problem> removedApis(Bundle bundle) {
        Version cluster = target.kubeVersion();
        if (cluster == null || target.convert()) {
            return List.of();
        }
        return bundle.details().get().objects().stream()
                .map(object -> new KubeObject(object).gvk())
                .flatMap(api -> RemovedApi.of(api)
                        .filter(removed -> removed.removedIn().compareTo(cluster.core()) <= 0)
                        .map(removed -> new ResolveReport.Problem(
                                bundle.packageName(),
                                "RemovedApi",
                                bundle.name() + " would be rejected because Kubernetes " + removed.release()
                                        + " removed " + api.apiVersion() + ". To convert it, "
                                        + RemovedApi.HOW_TO_CONVERT
                                        + "."))
                        .stream())
                .toList();
    }

    private Optional<ResolveReport.Problem> uncheckedRequirements(Bundle bundle) {
        return bundle.needs() == null && (target.kubeVersion() != null || target.installMode() != null)
                ? Optional.of(new ResolveReport.Problem(
                        bundle.packageName(),
                        "NeedsUnknown",
                        "The catalog does not include the minKubeVersion and install modes of " + bundle.name()
                                + ", so they were not checked."))
                : Optional.empty();
    }

    private static Stream<ResolvedSubscription> members(List<ResolvedSubscriptionGroup> groups) {
        return groups.stream().flatMap(group -> group.members().stream());
    }

    private static Stream<ResolveReport.Problem> notes(ResolvedSubscription member) {
        return Stream.concat(
                member.notes().stream()
                        .map(note -> new ResolveReport.Problem(
                                member.name(), note.reason().name(), note.message())),
                member.deprecations().stream()
                        .map(notice -> new ResolveReport.Problem(
                                member.name(), notice.type().name(), notice.message())));
    }

    private static List<ResolveReport.Problem> firstOfEachReason(List<ResolveReport.Problem> notes) {
        Set<List<String>> seen = new HashSet<>();
        return notes.stream()
                .filter(note -> seen.add(List.of(note.packageName(), note.reason())))
                .toList();
    }

    private static List<ResolveReport.Problem> failures(List<ResolvedSubscriptionGroup> groups) {
        return groups.stream()
                .flatMap(group -> group.outcome() instanceof GroupResolutionOutcome.Failed failed
                        ? Stream.of(new ResolveReport.Problem(
                                group.members().get(0).name(), failed.reason().name(), failed.message()))
                        : Stream.empty())
                .toList();
    }

    private static Optional<Bundle> find(CatalogPackage found, String nameOrVersion) {
        Optional<Version> version = Version.tolerant(nameOrVersion);
        return found.bundle(nameOrVersion)
                .or(() -> found.bundles().values().stream()
                        .filter(bundle ->
                                version.filter(bundle.version()::equals).isPresent())
                        .min(comparing(Bundle::name)));
    }

    /** Catalogs may drop an old release but keep the upgrade edges from it. */
    private static Bundle assumed(CatalogPackage found, String from) {
        Optional<Version> typed = Version.tolerant(from);
        Version version = typed.or(() -> versionIn(from))
                .orElseThrow(() -> new InputException("\"" + from + "\" is neither a version nor a release of package "
                        + found.name()
                        + UntrustedTextFormatter.nearest(
                                        from, new TreeSet<>(found.bundles().keySet()))
                                .map(name -> "; did you mean " + name + "?")
                                .orElse("; use the form 1.2.3")));
        String name = typed.isEmpty()
                ? from
                : found.channels().values().stream()
                        .flatMap(channel -> channel.entries().stream())
                        .flatMap(entry -> Stream.concat(Stream.of(entry.replaces()), entry.skips().stream()))
                        .filter(older -> versionIn(older).equals(typed))
                        .findFirst()
                        .orElse(found.name() + ".v" + version);
        List<BundleProperty> properties = List.of(BundleProperty.ofPackage(found.name(), version.toString()));
        return new Bundle(name, found.name(), version, "", properties, null, "", () -> Bundle.Details.NONE);
    }

    /** By convention, a release is named {@code package.v1.2.3}. */
    private static Optional<Version> versionIn(String name) {
        return Version.tolerant(name.substring(name.indexOf('.') + 1));
    }
}
