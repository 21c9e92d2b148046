package dev.jolm.client.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.FlagHintException;
import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.DeclaredManifest;
import dev.jolm.client.PreviewClient;
import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.catalog.PackageReleaseQuery;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.ReleasePreview;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Prepares the install of a package, without writing anything. */
public final class InstallPreparer {
    private final KubeClient kube;

    /** An install with one choice of OperatorGroup. */
    private record Candidate(Optional<OperatorGroup> newGroup, ChangePreview preview) {
        Optional<ReleasePreview> release(String packageName) {
            return SubscriptionChangeGoal.destination(preview, packageName).filter(any -> !preview.isRefused());
        }
    }

    public InstallPreparer(KubeClient kube) {
        this.kube = kube;
    }

    /**
     * If the package is already installed, the request may change only its approval mode and annotations.
     *
     * @throws InputException if no catalog has the package, or the namespace's OperatorGroup is incompatible
     */
    public PreparedOperatorChange prepare(InstallRequest request) {
        Optional<Subscription> existing = existing(request);
        if (existing.isPresent()) {
            requireSameRelease(existing.get(), request);
            return prepareExisting(
                    existing.get(), settings(new SubscriptionPatchBuilder(existing.get()), request), request);
        }
        if (!request.namespace().isEmpty()) {
            return prepareNew(
                    InstallNamespace.read(kube, request.namespace()),
                    InstallablePackageInfo.find(kube, request.namespace(), request),
                    request);
        }
        String named = ObjectKey.parse(request.catalog()).namespace();
        String viewpoint = named.isEmpty() ? kube.defaultNamespace() : named;
        InstallablePackageInfo offer = InstallablePackageInfo.find(kube, viewpoint, request);
        String namespace = defaultNamespace(request.packageName(), offer.suggested(), offer.catalog(), viewpoint);
        return prepareNew(InstallNamespace.read(kube, namespace), offer, request);
    }

    /**
     * Where to install a package if the user names no namespace.
     *
     * @param viewpoint the namespace in which the package was found
     */
    public String defaultNamespace(String packageName, String suggested, ObjectKey catalog, String viewpoint) {
        String namespace = InstallablePackageInfo.namespace(packageName, suggested);
        return catalog.namespace().equals(viewpoint) && !isAvailable(namespace, packageName, catalog)
                ? viewpoint
                : namespace;
    }

    /** The objects that an install would create, for a user who cannot preview it. Nothing checks that they resolve. */
    public List<ObjectNode> uncheckedManifests(InstallRequest request) {
        InstallNamespace home = InstallNamespace.read(kube, request.namespace());
        InstallablePackageInfo offer = InstallablePackageInfo.find(kube, request.namespace(), request);
        request.targets().ifPresent(home::requireTargets);
        List<String> targets = request.targets()
                .orElse(offer.modes().contains(InstallMode.AllNamespaces) ? List.of() : List.of(home.namespace()));
        return Stream.concat(
                        home
                                .edits(
                                        home.group().isPresent()
                                                ? Optional.empty()
                                                : Optional.of(home.newGroup(targets)),
                                        request.packageName())
                                .stream()
                                .flatMap(edit -> edit.created().stream()),
                        Stream.of(DeclaredManifest.of(
                                subscription(home.namespace(), offer.catalog(), offer.channel(), request))))
                .toList();
    }

    /** Only catalogs in the manager's namespace are available to other namespaces. */
    private boolean isAvailable(String namespace, String packageName, ObjectKey catalog) {
        return new PackageApiClient(kube)
                .find(PackageReleaseQuery.of(namespace, packageName).from(catalog.toString()))
                .isPresent();
    }

    /** The package's Subscription in the requested namespace or, if none is given, its only one in the cluster. */
    public Optional<Subscription> existing(InstallRequest request) {
        List<Subscription> found =
                subscriptions(request.namespace().isEmpty() ? "" : InstallNamespace.requireName(request.namespace()))
                        .stream()
                        .filter(subscription -> subscription.spec().name().equals(request.packageName()))
                        .toList();
        List<String> namespaces =
                found.stream().map(Resource::namespace).distinct().toList();
        if (namespaces.size() > 1) {
            throw new FlagHintException(
                    request.packageName() + " is installed in namespaces " + UntrustedTextFormatter.list(namespaces, 5)
                            + "; specify a namespace",
                    "-n");
        }
        return found.stream().findFirst();
    }

    PreparedOperatorChange prepareNew(
            InstallNamespace installNamespace, InstallablePackageInfo offer, InstallRequest request) {
        Subscription subscription =
                subscription(installNamespace.namespace(), offer.catalog(), offer.channel(), request);
        if (kube.get(Subscription.TYPE, subscription.key()).isPresent()) {
            throw new FlagHintException(
                    subscription.describe() + " already exists for another package; install in another namespace",
                    "-n");
        }
        request.targets().ifPresent(installNamespace::requireTargets);
        Candidate chosen = installNamespace.group().isPresent()
                ? inGroup(installNamespace, offer, subscription)
                : withNewGroup(installNamespace, offer, subscription, request);
        List<PlannedClusterWrite> edits =
                new ArrayList<>(installNamespace.edits(chosen.newGroup, request.packageName()));
        SubscriptionChangeGoal desiredRelease = SubscriptionChangeGoal.firstStepOf(chosen.preview);
        edits.add(SubscriptionPatchBuilder.create(subscription, desiredRelease, describeSettings(subscription)));
        return new PreparedOperatorChange(kube, subscription, edits, chosen.preview, Optional.of(desiredRelease));
    }

    /**
     * Applies the requested approval mode and annotations. An explicitly installed package is no longer marked as a
     * dependency.
     */
    static SubscriptionPatchBuilder settings(SubscriptionPatchBuilder edit, InstallRequest request) {
        if (!request.approval().isEmpty()) {
            edit.specify("installPlanApproval", request.approval());
        }
        request.annotations().forEach(edit::annotate);
        return edit.annotate(Labels.GENERATED_BY, "");
    }

    static Subscription subscription(String namespace, ObjectKey catalog, String channel, InstallRequest request) {
        Subscription plain =
                new SubscriptionRequest(catalog, request.packageName(), channel, "").subscription(namespace);
        var edit = new SubscriptionPatchBuilder(plain);
        request.annotations().forEach(edit::annotate);
        return edit.specify(
                        "installPlanApproval",
                        request.approval().isEmpty() ? InstallPlan.AUTOMATIC : request.approval())
                .result();
    }

    /** Changes only the approval mode and annotations. A dependency stays one. */
    public PreparedOperatorChange prepareSettings(Subscription existing, InstallRequest request) {
        return prepareExisting(
                existing,
                settings(new SubscriptionPatchBuilder(existing), request)
                        .annotate(
                                Labels.GENERATED_BY,
                                existing.annotation(Labels.GENERATED_BY).orElse("")),
                request);
    }

    /** Resumes an interrupted install, but approves no upgrade. */
    private PreparedOperatorChange prepareExisting(
            Subscription existing, SubscriptionPatchBuilder edit, InstallRequest request) {
        InstallNamespace installNamespace = InstallNamespace.read(kube, existing.namespace());
        request.targets().ifPresent(installNamespace::requireTargets);
        Subscription edited = edit.result();
        boolean installed = !existing.status().installedCSV().isEmpty();
        Candidate chosen;
        if (installNamespace.group().isEmpty()) {
            InstallRequest same = request.from(existing.catalog().toString())
                    .following(existing.spec().channel());
            chosen = withNewGroup(
                    installNamespace,
                    InstallablePackageInfo.find(kube, installNamespace.namespace(), same),
                    edited,
                    request);
        } else if (installed && edit.isEmpty()) {
            chosen = new Candidate(
                    Optional.empty(), ChangePreview.unchanged(installNamespace.namespace(), List.of(), List.of()));
        } else {
            chosen = preview(edited, Optional.empty());
            if (installed && chosen.preview.isRefused()) {
                return despiteRefusedUpgrade(edit, chosen.preview);
            }
        }
        SubscriptionChangeGoal desiredRelease = installed
                ? SubscriptionChangeGoal.ofSettings(chosen.preview, existing)
                : SubscriptionChangeGoal.firstStepOf(chosen.preview);
        List<PlannedClusterWrite> edits = Stream.concat(
                        installNamespace.edits(chosen.newGroup, request.packageName()).stream(),
                        edit.edits(desiredRelease).stream())
                .toList();
        return new PreparedOperatorChange(kube, edited, edits, chosen.preview, Optional.of(desiredRelease));
    }

    /** A blocked upgrade must not keep anyone from raising a limit or switching to Manual approval. */
    private PreparedOperatorChange despiteRefusedUpgrade(SubscriptionPatchBuilder edit, ChangePreview upgrade) {
        Subscription edited = edit.result();
        ChangePreview preview = new PreviewClient(kube)
                .ofSettings(edited)
                .withNotes(upgrade.problems().stream()
                        .map(problem ->
                                new Problem(problem.reason(), "Its upgrade stays blocked: " + problem.message()))
                        .toList());
        return new PreparedOperatorChange(
                kube,
                edited,
                edit.edits(SubscriptionChangeGoal.ofSettings(preview, edited)),
                preview,
                Optional.empty());
    }

    private Candidate inGroup(
            InstallNamespace installNamespace, InstallablePackageInfo offer, Subscription subscription) {
        OperatorGroup group = installNamespace.group().orElseThrow();
        Candidate candidate = preview(subscription, Optional.empty());
        List<String> targets = InstallNamespace.targets(group);
        Set<InstallMode> needed = InstallMode.needed(
                installNamespace.namespace(), targets.isEmpty() ? List.of(TargetNamespaceCalculator.ALL) : targets);
        if (candidate.preview.isRefused()
                && !offer.modes().isEmpty()
                && !offer.modes().containsAll(needed)) {
            throw installNamespace.targetMismatch(
                    group,
                    "but " + offer.release() + " supports only the install modes "
                            + UntrustedTextFormatter.list(offer.modes(), 4));
        }
        return candidate;
    }

    /** Targets all namespaces or only its own, whichever resolves to the newer release with its dependencies. */
    private Candidate withNewGroup(
            InstallNamespace installNamespace,
            InstallablePackageInfo offer,
            Subscription subscription,
            InstallRequest request) {
        if (request.targets().isPresent()) {
            return preview(
                    subscription,
                    Optional.of(installNamespace.newGroup(request.targets().get())));
        }
        List<String> all = List.of();
        List<String> own = List.of(installNamespace.namespace());
        boolean global = offer.modes().contains(InstallMode.AllNamespaces);
        String name = request.packageName();
        Candidate first = preview(subscription, Optional.of(installNamespace.newGroup(global ? all : own)));
        if (first.release(name)
                .filter(release -> release.release().equals(offer.release()))
                .isPresent()) {
            return first;
        }
        Candidate second = preview(subscription, Optional.of(installNamespace.newGroup(global ? own : all)));
        Candidate best = version(second, name).compareTo(version(first, name)) > 0 ? second : first;
        if (best.preview.isRefused()
                && !offer.modes().isEmpty()
                && !global
                && !offer.modes().contains(InstallMode.OwnNamespace)) {
            throw new FlagHintException(
                    offer.release() + " supports only the install modes "
                            + UntrustedTextFormatter.list(offer.modes(), 4) + "; specify the target namespaces",
                    "--target-namespaces");
        }
        return best;
    }

    private static Version version(Candidate candidate, String packageName) {
        return candidate
                .release(packageName)
                .flatMap(release -> Version.tolerant(release.version()))
                .orElse(Version.ZERO);
    }

    private Candidate preview(Subscription subscription, Optional<OperatorGroup> newGroup) {
        return new Candidate(newGroup, new PreviewClient(kube).of(subscription, newGroup));
    }

    /** Install never changes an installed release. Upgrade and rollback do that, after confirmation. */
    private static void requireSameRelease(Subscription existing, InstallRequest request) {
        String place = existing.name() + " -n " + existing.namespace();
        String installed = request.packageName() + " is already installed in namespace " + existing.namespace() + " ";
        if (!List.of("", existing.spec().source(), existing.catalog().toString())
                .contains(request.catalog())) {
            throw new InputException(installed + "from catalog " + existing.catalog()
                    + "; edit its Subscription, or run: jolm uninstall " + place);
        }
        if (!List.of("", existing.spec().channel()).contains(request.channel())) {
            throw new InputException(
                    installed + "from another channel; run: jolm upgrade " + place + " --channel " + request.channel());
        }
        if (!existing.status().installedCSV().isEmpty()
                && !List.of("", VersionPin.textOf(existing).orElse("")).contains(request.version())) {
            throw new InputException(installed + "as " + existing.status().installedCSV() + " with "
                    + VersionPin.textOf(existing).map(pin -> "pin " + pin).orElse("no pin")
                    + "; run 'jolm upgrade " + place + " --to VERSION', or 'jolm rollback'");
        }
    }

    private static String describeSettings(Subscription subscription) {
        return Stream.concat(
                        Stream.of(
                                "channel " + subscription.spec().channel(),
                                subscription.spec().installPlanApproval() + " approval"),
                        subscription.annotations().entrySet().stream()
                                .map(entry ->
                                        entry.getKey() + " = " + SubscriptionPatchBuilder.describe(entry.getValue())))
                .collect(joining(", "));
    }

    private List<Subscription> subscriptions(String namespace) {
        try {
            return InstalledOperator.subscriptions(kube, namespace);
        } catch (ApiException e) {
            if (e.isForbidden() && namespace.isEmpty()) {
                throw new FlagHintException(
                        "you do not have permission to list Subscriptions in all namespaces; specify the namespace to install in",
                        "-n");
            }
            throw e;
        }
    }
}
