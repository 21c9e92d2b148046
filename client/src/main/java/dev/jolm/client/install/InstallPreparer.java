package dev.jolm.client.install;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.DisplayText;
import dev.jolm.api.FlagHintException;
import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.PreviewClient;
import dev.jolm.client.catalog.PackageClient;
import dev.jolm.client.catalog.PackageSelector;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.group.TargetNamespaces;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.OperatorChange;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Prepares the install of a package, and only reads. */
public final class InstallPreparer {
    private final KubeClient kube;

    /** An install with one choice of OperatorGroup. */
    private record Candidate(Optional<OperatorGroup> newGroup, ChangePreview preview) {
        Optional<OperatorChange> release(String packageName) {
            return DesiredRelease.destination(preview, packageName).filter(any -> !preview.isRefused());
        }
    }

    public InstallPreparer(KubeClient kube) {
        this.kube = kube;
    }

    /**
     * For a package that is installed already, only its approval and annotations may differ from the request.
     *
     * @throws InputException if no catalog offers it, or the namespace's OperatorGroup does not fit
     */
    public PreparedChange prepare(InstallRequest request) {
        Optional<Subscription> existing = existing(request);
        if (existing.isPresent()) {
            requireSameRelease(existing.get(), request);
            return again(existing.get(), request);
        }
        if (!request.namespace().isEmpty()) {
            return fresh(
                    InstallNamespace.read(kube, request.namespace()),
                    PackageOffer.find(kube, request.namespace(), request),
                    request);
        }
        String named = ObjectKey.parse(request.catalog()).namespace();
        String viewpoint = named.isEmpty() ? kube.defaultNamespace() : named;
        PackageOffer offer = PackageOffer.find(kube, viewpoint, request);
        String namespace = PackageOffer.namespace(request.packageName(), offer.suggested());
        boolean unseen =
                offer.catalog().namespace().equals(viewpoint) && !isOffered(namespace, request, offer.catalog());
        return fresh(InstallNamespace.read(kube, unseen ? viewpoint : namespace), offer, request);
    }

    /** Only the manager's namespace shares its catalogs with others. */
    private boolean isOffered(String namespace, InstallRequest request, ObjectKey catalog) {
        return new PackageClient(kube)
                .find(PackageSelector.of(namespace, request.packageName()).from(catalog.toString()))
                .isPresent();
    }

    /** With no namespace named, its only Subscription in the cluster. */
    Optional<Subscription> existing(InstallRequest request) {
        List<Subscription> found =
                subscriptions(request.namespace().isEmpty() ? "" : InstallNamespace.requireName(request.namespace()))
                        .stream()
                        .filter(subscription -> subscription.spec().name().equals(request.packageName()))
                        .toList();
        List<String> namespaces =
                found.stream().map(Resource::namespace).distinct().toList();
        if (namespaces.size() > 1) {
            throw new FlagHintException(
                    request.packageName() + " is installed in the namespaces " + DisplayText.list(namespaces, 5)
                            + "; name one of them or another",
                    "-n");
        }
        return found.stream().findFirst();
    }

    PreparedChange fresh(InstallNamespace installNamespace, PackageOffer offer, InstallRequest request) {
        Subscription subscription =
                subscription(installNamespace.namespace(), offer.catalog(), offer.channel(), request);
        if (kube.get(Subscription.TYPE, subscription.key()).isPresent()) {
            throw new FlagHintException(
                    subscription.describe() + " exists, and is for another package; install in another namespace",
                    "-n");
        }
        request.targets().ifPresent(installNamespace::requireTargets);
        Candidate chosen = installNamespace.group().isPresent()
                ? inGroup(installNamespace, offer, subscription)
                : withNewGroup(installNamespace, offer, subscription, request);
        List<ClusterEdit> edits = new ArrayList<>(installNamespace.edits(chosen.newGroup, request.packageName()));
        DesiredRelease desiredRelease = DesiredRelease.firstStepOf(chosen.preview);
        edits.add(SubscriptionEdit.create(subscription, desiredRelease, terms(subscription)));
        return new PreparedChange(kube, subscription, edits, chosen.preview, Optional.of(desiredRelease));
    }

    /** Applies what the request says of approval and annotations. A dependency that is asked for is no longer one. */
    static SubscriptionEdit settings(SubscriptionEdit edit, InstallRequest request) {
        if (!request.approval().isEmpty()) {
            edit.specify("installPlanApproval", request.approval());
        }
        request.annotations().forEach(edit::annotate);
        return edit.annotate(Labels.GENERATED_BY, "");
    }

    private static Subscription subscription(
            String namespace, ObjectKey catalog, String channel, InstallRequest request) {
        Subscription plain =
                new SubscriptionRequest(catalog, request.packageName(), channel, "").subscription(namespace);
        var edit = new SubscriptionEdit(plain);
        request.annotations().forEach(edit::annotate);
        return edit.specify(
                        "installPlanApproval",
                        request.approval().isEmpty() ? InstallPlan.AUTOMATIC : request.approval())
                .result();
    }

    /** It finishes an install that was cut short, but approves no upgrade. */
    private PreparedChange again(Subscription existing, InstallRequest request) {
        InstallNamespace installNamespace = InstallNamespace.read(kube, existing.namespace());
        request.targets().ifPresent(installNamespace::requireTargets);
        SubscriptionEdit edit = settings(new SubscriptionEdit(existing), request);
        Subscription edited = edit.result();
        boolean installed = !existing.status().installedCSV().isEmpty();
        Candidate chosen;
        if (installNamespace.group().isEmpty()) {
            InstallRequest same = request.from(existing.catalog().toString())
                    .following(existing.spec().channel());
            chosen = withNewGroup(
                    installNamespace, PackageOffer.find(kube, installNamespace.namespace(), same), edited, request);
        } else if (installed && edit.isEmpty()) {
            chosen = new Candidate(
                    Optional.empty(), ChangePreview.unchanged(installNamespace.namespace(), List.of(), List.of()));
        } else {
            chosen = preview(edited, Optional.empty());
        }
        DesiredRelease desiredRelease = installed
                ? DesiredRelease.ofSettings(chosen.preview, existing)
                : DesiredRelease.firstStepOf(chosen.preview);
        List<ClusterEdit> edits = Stream.concat(
                        installNamespace.edits(chosen.newGroup, request.packageName()).stream(),
                        edit.edits(desiredRelease).stream())
                .toList();
        return new PreparedChange(kube, edited, edits, chosen.preview, Optional.of(desiredRelease));
    }

    private Candidate inGroup(InstallNamespace installNamespace, PackageOffer offer, Subscription subscription) {
        OperatorGroup group = installNamespace.group().orElseThrow();
        Candidate candidate = preview(subscription, Optional.empty());
        List<String> targets = InstallNamespace.targets(group);
        Set<InstallMode> needed = InstallMode.needed(
                installNamespace.namespace(), targets.isEmpty() ? List.of(TargetNamespaces.ALL) : targets);
        if (candidate.preview.isRefused()
                && !offer.modes().isEmpty()
                && !offer.modes().containsAll(needed)) {
            throw installNamespace.misfit(
                    group,
                    "but " + offer.release() + " supports only the install modes "
                            + DisplayText.list(offer.modes(), 4));
        }
        return candidate;
    }

    /** All namespaces or its own, whichever allows the newer release of the package with its dependencies. */
    private Candidate withNewGroup(
            InstallNamespace installNamespace, PackageOffer offer, Subscription subscription, InstallRequest request) {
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
                    offer.release() + " supports only the install modes " + DisplayText.list(offer.modes(), 4)
                            + "; name the namespaces to serve",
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

    /** Moving an operator is for the commands that ask first. */
    private static void requireSameRelease(Subscription existing, InstallRequest request) {
        String place = existing.name() + " -n " + existing.namespace();
        String installed = request.packageName() + " is installed in namespace " + existing.namespace() + " already, ";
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
                    + VersionPin.textOf(existing).map(pin -> "the pin " + pin).orElse("no pin")
                    + "; run 'jolm upgrade " + place + " --to VERSION', or 'jolm rollback'");
        }
    }

    private static String terms(Subscription subscription) {
        return Stream.concat(
                        Stream.of(
                                "channel " + subscription.spec().channel(),
                                subscription.spec().installPlanApproval() + " approval"),
                        subscription.annotations().entrySet().stream()
                                .map(entry -> entry.getKey() + " = " + entry.getValue()))
                .collect(joining(", "));
    }

    private List<Subscription> subscriptions(String namespace) {
        try {
            return InstalledOperator.subscriptions(kube, namespace);
        } catch (ApiException e) {
            if (e.isForbidden() && namespace.isEmpty()) {
                throw new FlagHintException(
                        "you may not list Subscriptions in all namespaces; name the namespace to install in", "-n");
            }
            throw e;
        }
    }
}
