package dev.jolm.admin.resolve;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.admin.install.Wish;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.PropertiesAnnotation;
import dev.jolm.model.Gvk;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.RemovedApi;
import dev.jolm.model.Version;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.InstallMode;
import dev.jolm.model.api.Subscription;
import dev.jolm.resolver.Choice;
import dev.jolm.resolver.Outcome;
import dev.jolm.resolver.Request;
import dev.jolm.resolver.Resolution;
import dev.jolm.resolver.Resolver;
import dev.jolm.resolver.Standing;
import dev.jolm.resolver.VisibleCatalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A namespace that exists only in memory, where every chosen release succeeds at once. */
final class Rehearsal {
    private static final String NAMESPACE = "preview";

    private final Key key;
    private final Catalog catalog;
    private final Previews.Target target;
    private final List<String> packages;
    private final Map<String, Subscription> subscriptions = new HashMap<>();
    private final Map<String, ClusterServiceVersion> installed = new HashMap<>();
    private final List<Preview.Step> steps = new ArrayList<>();
    private final List<Preview.Remark> notes = new ArrayList<>();

    Rehearsal(Key key, Catalog catalog, Previews.Target target, List<String> packages, String channel) {
        this.key = key;
        this.catalog = catalog;
        this.target = target;
        this.packages = packages;
        packages.forEach(name -> subscribe(name, channel));
    }

    Preview run() {
        for (int round = 1; ; round++) {
            Resolution resolution = Resolver.resolve(request());
            List<Choice> choices = resolution.groups().stream()
                    .flatMap(group -> group.outcome() instanceof Outcome.Solved solved
                            ? solved.choices().stream()
                            : Stream.empty())
                    .toList();
            List<Standing> standings = resolution.groups().stream()
                    .flatMap(group -> group.members().stream())
                    .toList();
            // What holds an upgrade back on the way may be gone by the end, so only what lasts is told.
            standings.stream()
                    .filter(standing -> choices.isEmpty() || standing.installed() == null)
                    .forEach(this::takeNotes);
            if (choices.isEmpty()) {
                return new Preview(packages, List.copyOf(steps), List.copyOf(notes), failures(resolution));
            }
            for (Choice choice : choices) {
                apply(choice, round);
            }
        }
    }

    void install(Bundle bundle) {
        ObjectNode csv = ClusterServiceVersion.TYPE.newObject(NAMESPACE, bundle.name());
        csv.withObject("/metadata/annotations").put(Labels.PROPERTIES, PropertiesAnnotation.write(bundle.properties()));
        csv.putObject("spec").put("version", bundle.version().toString());
        csv.putObject("status").put("phase", CsvPhase.Succeeded.name());
        installed.put(bundle.packageName(), ClusterServiceVersion.of(csv));
    }

    /** Only the first of each reason for a package is kept. */
    void note(Preview.Remark remark) {
        if (notes.stream()
                .noneMatch(known -> known.packageName().equals(remark.packageName())
                        && known.reason().equals(remark.reason()))) {
            notes.add(remark);
        }
    }

    private Request request() {
        InstallMode mode = target.installMode();
        return new Request(
                NAMESPACE,
                List.copyOf(subscriptions.values()),
                List.copyOf(installed.values()),
                List.of(),
                List.of(VisibleCatalog.of(key, 0, catalog)),
                target.kubeVersion(),
                mode == null ? Set.of() : Set.of(mode),
                false,
                Map.of());
    }

    private void subscribe(String packageName, String channel) {
        subscriptions.putIfAbsent(
                packageName, new Wish(key, packageName, channel, "", target.convert()).subscription(NAMESPACE));
    }

    private void apply(Choice choice, int round) {
        Bundle bundle = choice.bundle();
        String name = bundle.packageName();
        String upgrades = installed.containsKey(name) ? choice.replaces() : "";
        steps.add(new Preview.Step(
                round,
                name,
                bundle.name(),
                bundle.version().toString(),
                choice.channel(),
                upgrades,
                !packages.contains(name),
                bundle.image()));
        subscribe(name, choice.channel());
        install(bundle);
        noteRemovedApi(bundle);
        if (bundle.needs() == null && (target.kubeVersion() != null || target.installMode() != null)) {
            note(new Preview.Remark(
                    name,
                    "NeedsUnknown",
                    "The catalog does not tell the minKubeVersion and install modes of " + bundle.name()
                            + ", so they were not checked."));
        }
    }

    /** Only a catalog that carries the manifests can tell. */
    private void noteRemovedApi(Bundle bundle) {
        Version cluster = target.kubeVersion();
        if (cluster == null || target.convert()) {
            return;
        }
        for (ObjectNode object : bundle.details().get().objects()) {
            Gvk api = new KubeObject(object).gvk();
            RemovedApi.of(api)
                    .filter(removed -> removed.removedIn().compareTo(cluster.core()) <= 0)
                    .ifPresent(removed -> note(new Preview.Remark(
                            bundle.packageName(),
                            "RemovedApi",
                            bundle.name() + " would be refused, since Kubernetes " + removed.release() + " removed "
                                    + api.apiVersion() + ". To have it converted, " + RemovedApi.WAY_OUT + ".")));
        }
    }

    private void takeNotes(Standing standing) {
        standing.notes()
                .forEach(held ->
                        note(new Preview.Remark(standing.name(), held.reason().name(), held.message())));
        standing.deprecations()
                .forEach(notice ->
                        note(new Preview.Remark(standing.name(), notice.type().name(), notice.message())));
    }

    private static List<Preview.Remark> failures(Resolution resolution) {
        return resolution.groups().stream()
                .flatMap(group -> group.outcome() instanceof Outcome.Failed failed
                        ? Stream.of(new Preview.Remark(
                                group.members().get(0).name(), failed.reason().name(), failed.message()))
                        : Stream.empty())
                .toList();
    }
}
