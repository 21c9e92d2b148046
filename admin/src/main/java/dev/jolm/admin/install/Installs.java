package dev.jolm.admin.install;

import static java.util.stream.Collectors.joining;

import dev.jolm.admin.find.PackageChoice;
import dev.jolm.admin.find.Packages;
import dev.jolm.admin.preview.Previewer;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.FlagHintException;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.Version;
import dev.jolm.model.api.InstallMode;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.Pin;
import dev.jolm.planner.group.Targets;
import dev.jolm.planner.preview.ChangePreview;
import dev.jolm.planner.preview.OperatorChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Prepares the install of a package, and only reads. */
public final class Installs {
    private final Kube kube;

    /** An install with one choice of OperatorGroup. */
    private record Candidate(Optional<OperatorGroup> newGroup, ChangePreview preview) {
        Optional<OperatorChange> release(String packageName) {
            return Goal.destination(preview, packageName).filter(any -> !preview.isRefused());
        }
    }

    public Installs(Kube kube) {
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
            return fresh(Site.read(kube, request.namespace()), Offer.find(kube, request.namespace(), request), request);
        }
        String named = Key.parse(request.catalog()).namespace();
        String viewpoint = named.isEmpty() ? kube.defaultNamespace() : named;
        Offer offer = Offer.find(kube, viewpoint, request);
        String namespace = Offer.namespace(request.packageName(), offer.suggested());
        boolean unseen =
                offer.catalog().namespace().equals(viewpoint) && !isOffered(namespace, request, offer.catalog());
        return fresh(Site.read(kube, unseen ? viewpoint : namespace), offer, request);
    }

    /** Only the manager's namespace shares its catalogs with others. */
    private boolean isOffered(String namespace, InstallRequest request, Key catalog) {
        return new Packages(kube)
                .find(PackageChoice.of(namespace, request.packageName()).from(catalog.toString()))
                .isPresent();
    }

    /** With no namespace named, its only Subscription in the cluster. */
    Optional<Subscription> existing(InstallRequest request) {
        List<Subscription> found =
                subscriptions(request.namespace().isEmpty() ? "" : Site.requireName(request.namespace())).stream()
                        .filter(subscription -> subscription.spec().name().equals(request.packageName()))
                        .toList();
        List<String> namespaces =
                found.stream().map(Resource::namespace).distinct().toList();
        if (namespaces.size() > 1) {
            throw new FlagHintException(
                    request.packageName() + " is installed in the namespaces " + Text.list(namespaces, 5)
                            + "; name one of them or another",
                    "-n");
        }
        return found.stream().findFirst();
    }

    PreparedChange fresh(Site site, Offer offer, InstallRequest request) {
        Subscription subscription = subscription(site.namespace(), offer.catalog(), offer.channel(), request);
        if (kube.get(Subscription.TYPE, subscription.key()).isPresent()) {
            throw new FlagHintException(
                    subscription.describe() + " exists, and is for another package; install in another namespace",
                    "-n");
        }
        request.targets().ifPresent(site::requireTargets);
        Candidate chosen = site.group().isPresent()
                ? inGroup(site, offer, subscription)
                : withNewGroup(site, offer, subscription, request);
        List<Edit> edits = new ArrayList<>(site.edits(chosen.newGroup, request.packageName()));
        Goal goal = Goal.firstStepOf(chosen.preview);
        edits.add(SubscriptionEdit.create(subscription, goal, terms(subscription)));
        return new PreparedChange(kube, subscription, edits, chosen.preview, Optional.of(goal));
    }

    /** Applies what the request says of approval and annotations. A dependency that is asked for is no longer one. */
    static SubscriptionEdit settings(SubscriptionEdit edit, InstallRequest request) {
        if (!request.approval().isEmpty()) {
            edit.specify("installPlanApproval", request.approval());
        }
        request.annotations().forEach(edit::annotate);
        return edit.annotate(Labels.GENERATED_BY, "");
    }

    private static Subscription subscription(String namespace, Key catalog, String channel, InstallRequest request) {
        Subscription plain = new Wish(catalog, request.packageName(), channel, "").subscription(namespace);
        var edit = new SubscriptionEdit(plain);
        request.annotations().forEach(edit::annotate);
        return edit.specify(
                        "installPlanApproval",
                        request.approval().isEmpty() ? InstallPlan.AUTOMATIC : request.approval())
                .result();
    }

    /** It finishes an install that was cut short, but approves no upgrade. */
    private PreparedChange again(Subscription existing, InstallRequest request) {
        Site site = Site.read(kube, existing.namespace());
        request.targets().ifPresent(site::requireTargets);
        SubscriptionEdit edit = settings(new SubscriptionEdit(existing), request);
        Subscription edited = edit.result();
        boolean installed = !existing.status().installedCSV().isEmpty();
        Candidate chosen;
        if (site.group().isEmpty()) {
            InstallRequest same = request.from(existing.catalog().toString())
                    .following(existing.spec().channel());
            chosen = withNewGroup(site, Offer.find(kube, site.namespace(), same), edited, request);
        } else if (installed && edit.isEmpty()) {
            chosen = new Candidate(Optional.empty(), ChangePreview.unchanged(site.namespace(), List.of(), List.of()));
        } else {
            chosen = preview(edited, Optional.empty());
        }
        Goal goal = installed ? Goal.ofSettings(chosen.preview, existing) : Goal.firstStepOf(chosen.preview);
        List<Edit> edits = Stream.concat(
                        site.edits(chosen.newGroup, request.packageName()).stream(), edit.edits(goal).stream())
                .toList();
        return new PreparedChange(kube, edited, edits, chosen.preview, Optional.of(goal));
    }

    private Candidate inGroup(Site site, Offer offer, Subscription subscription) {
        OperatorGroup group = site.group().orElseThrow();
        Candidate candidate = preview(subscription, Optional.empty());
        List<String> targets = Site.targets(group);
        Set<InstallMode> needed =
                InstallMode.needed(site.namespace(), targets.isEmpty() ? List.of(Targets.ALL) : targets);
        if (candidate.preview.isRefused()
                && !offer.modes().isEmpty()
                && !offer.modes().containsAll(needed)) {
            throw site.misfit(
                    group,
                    "but " + offer.release() + " supports only the install modes " + Text.list(offer.modes(), 4));
        }
        return candidate;
    }

    /** All namespaces or its own, whichever allows the newer release of the package with its dependencies. */
    private Candidate withNewGroup(Site site, Offer offer, Subscription subscription, InstallRequest request) {
        if (request.targets().isPresent()) {
            return preview(
                    subscription, Optional.of(site.newGroup(request.targets().get())));
        }
        List<String> all = List.of();
        List<String> own = List.of(site.namespace());
        boolean global = offer.modes().contains(InstallMode.AllNamespaces);
        String name = request.packageName();
        Candidate first = preview(subscription, Optional.of(site.newGroup(global ? all : own)));
        if (first.release(name)
                .filter(release -> release.release().equals(offer.release()))
                .isPresent()) {
            return first;
        }
        Candidate second = preview(subscription, Optional.of(site.newGroup(global ? own : all)));
        Candidate best = version(second, name).compareTo(version(first, name)) > 0 ? second : first;
        if (best.preview.isRefused()
                && !offer.modes().isEmpty()
                && !global
                && !offer.modes().contains(InstallMode.OwnNamespace)) {
            throw new FlagHintException(
                    offer.release() + " supports only the install modes " + Text.list(offer.modes(), 4)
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
        return new Candidate(newGroup, new Previewer(kube).of(subscription, newGroup));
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
                && !List.of("", Pin.textOf(existing).orElse("")).contains(request.version())) {
            throw new InputException(installed + "as " + existing.status().installedCSV() + " with "
                    + Pin.textOf(existing).map(pin -> "the pin " + pin).orElse("no pin")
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
