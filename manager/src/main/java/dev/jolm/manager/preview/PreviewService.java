package dev.jolm.manager.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.bundle.BundleObjectInstaller;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.bundle.BundleUnavailable;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.copy.Copies;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.manager.csv.ClusterProxy;
import dev.jolm.manager.group.TargetRbac;
import dev.jolm.manager.plan.Preflight;
import dev.jolm.manager.plan.PreflightResult;
import dev.jolm.manager.subscription.Course;
import dev.jolm.manager.subscription.Courses;
import dev.jolm.model.ApiType;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Problem;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.group.GroupChoice;
import dev.jolm.planner.group.GroupStatus;
import dev.jolm.planner.plan.PlannedRelease;
import dev.jolm.planner.preview.ChangePreview;
import dev.jolm.planner.preview.PreviewRequest;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Answers requests for a preview. Throws {@link InputException} for one that makes no sense. */
public final class PreviewService {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Kube kube;
    private final Writer writer;
    private final Clock clock;
    private final BundleStore store;
    private final BundleObjectInstaller objects;
    private final Courses courses;
    private final Preflight preflight;
    private final TargetRbac targetRbac;
    private final Set<String> protectedCopyNamespaces;

    public PreviewService(
            OlmCaches olm,
            RbacCaches rbac,
            BuiltInCaches builtIn,
            Caches caches,
            Kube kube,
            Writer writer,
            Clock clock,
            BundleStore store,
            BundleObjectInstaller objects,
            Courses courses,
            Preflight preflight,
            TargetRbac targetRbac,
            Set<String> protectedCopyNamespaces) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.caches = caches;
        this.kube = kube;
        this.writer = writer;
        this.clock = clock;
        this.store = store;
        this.objects = objects;
        this.courses = courses;
        this.preflight = preflight;
        this.targetRbac = targetRbac;
        this.protectedCopyNamespaces = protectedCopyNamespaces;
    }

    /** Whatever namespace the request's objects name, they count as being in the one that was asked about. */
    public ChangePreview of(String namespace, PreviewRequest request, Viewer viewer) {
        ObjectNode subscription = request.subscription();
        if ((subscription == null) == request.installPlan().isEmpty()) {
            throw new InputException("a preview is of a subscription or of an installPlan; give one of the two");
        }
        GroupChoice choice = GroupChoice.of(namespace, groups(namespace, request.operatorGroup()));
        if (choice instanceof GroupChoice.Unusable unusable) {
            String reason =
                    unusable.reason().equals(GroupChoice.NOT_READY) ? ChangePreview.IN_PROGRESS : unusable.reason();
            return refused(namespace, reason, unusable.message());
        }
        OperatorGroup group = ((GroupChoice.Usable) choice).group();
        try {
            return preview(
                    subscription == null
                            ? waiting(new Key(namespace, request.installPlan()))
                            : courses.of(Subscription.of(placed(subscription, Subscription.TYPE, namespace)), group),
                    group,
                    viewer);
        } catch (BundleUnavailable e) {
            return refused(namespace, e.finding().reason().name(), e.finding().message());
        }
    }

    private Course waiting(Key key) {
        InstallPlan plan = kube.get(InstallPlan.TYPE, key)
                .map(found -> InstallPlan.of(found.json()))
                .orElseThrow(() -> new InputException(
                        "InstallPlan " + key + " does not exist; a newer plan may have taken its place"));
        return courses.of(plan);
    }

    private ChangePreview preview(Course course, OperatorGroup group, Viewer viewer) {
        List<Problem> problems = new ArrayList<>(course.problems());
        List<Problem> notes = new ArrayList<>(course.notes());
        // A bundle that the namespace may not have is not shown to it either.
        course.steps().stream()
                .flatMap(step -> step.releases().stream())
                .flatMap(release -> objects.tenancy().refusal(release.bundle(), group).stream())
                .findFirst()
                .ifPresent(barred -> problems.add(new Problem(barred.reason().name(), barred.message())));
        if (course.steps().isEmpty() || problems.size() > course.problems().size()) {
            return ChangePreview.unchanged(group.namespace(), problems, notes);
        }
        List<Preflight.RenderedPlan> plans = course.steps().stream()
                .map(step -> new Preflight.RenderedPlan(
                        step.plan(), PlannedRelease.allOf(step.releases(), store::read, group)))
                .toList();
        List<PreflightResult> checked = preflight.run(plans, group, course.subscriptions());
        // Only the last can have findings, and they come before any problem further on.
        problems.addAll(
                0,
                checked.get(checked.size() - 1).findings().stream()
                        .map(finding -> Course.atStep(
                                checked.size(), new Problem(finding.reason().name(), finding.message())))
                        .toList());
        List<CrdOutcome> crds =
                checked.stream().flatMap(step -> step.crds().stream()).toList();
        crds.stream()
                .flatMap(crd -> crd.migration().stream())
                .forEach(crd -> notes.add(new Problem(
                        "StorageMigration",
                        "The objects of CRD " + crd.name() + " are rewritten in storage version " + crd.storageVersion()
                                + ".")));
        crds.stream()
                .flatMap(crd -> crd.objections().stream())
                .forEach(objection -> notes.add(new Problem(objection.reason().name(), objection.message())));
        if (builtIn.namespaces.get(Key.cluster(group.namespace())).isEmpty()) {
            notes.add(
                    new Problem(
                            "NamespaceAbsent",
                            "Namespace " + group.namespace()
                                    + " does not exist yet, so the API server checks the objects that go there only once it is made."));
        }
        if (course.steps().size() > 1) {
            notes.add(new Problem(
                    "SeveralPlans",
                    "This takes " + course.steps().size()
                            + " InstallPlans. Each is checked again when its turn comes."));
        }
        JsonNode proxy = ClusterProxy.read(builtIn, kube);
        if (!proxy.isEmpty()) {
            notes.add(
                    new Problem(
                            "ClusterProxy",
                            "The operators' pods get the cluster's proxy variables, unless the Subscription's spec.config sets one."));
        }
        return new ReleaseComparison(olm, rbac, store, group, course.steps(), plans, checked)
                .preview(
                        new ObjectChangeCollector(
                                olm,
                                builtIn,
                                caches,
                                kube,
                                writer,
                                objects,
                                crds,
                                targetRbac,
                                Copies.rules(olm, protectedCopyNamespaces),
                                group,
                                proxy,
                                viewer),
                        course.subscriptions(),
                        problems,
                        notes);
    }

    private List<OperatorGroup> groups(String namespace, @Nullable ObjectNode wouldBe) {
        List<OperatorGroup> existing = olm.groups.in(namespace);
        if (wouldBe == null || !existing.isEmpty()) {
            return existing;
        }
        ObjectNode object = placed(wouldBe, OperatorGroup.TYPE, namespace).without("status");
        OperatorGroup group = OperatorGroup.of(object);
        OperatorGroup.Status status = GroupStatus.of(
                group,
                List.of(group),
                rbac.serviceAccounts.get(namespace, group.spec().serviceAccountName()),
                builtIn.namespaces::all,
                clock.instant());
        return List.of(OperatorGroup.of(object.set("status", Json.tree(status))));
    }

    private static ObjectNode placed(ObjectNode given, ApiType type, String namespace) {
        String name = new KubeObject(given).name();
        if (name.isEmpty()) {
            throw new InputException("the " + type.kind() + " to preview has no metadata.name; give it one");
        }
        ObjectNode object = type.newObject(namespace, name)
                .set("spec", given.path("spec").isObject() ? given.get("spec") : Json.object());
        new KubeObject(given).annotations().forEach(object.withObject("/metadata/annotations")::put);
        // Admission rejects an owner with no UID, and webhooks select namespaces by their group's.
        object.withObject("/metadata").put("uid", new UUID(0, 0).toString());
        return object;
    }

    private static ChangePreview refused(String namespace, String reason, String message) {
        return ChangePreview.unchanged(namespace, List.of(new Problem(reason, message)), List.of());
    }

    /** Whoever asks for a preview. The manager sees everything, and must show no more of a live object than they could get. */
    public interface Viewer {
        boolean mayGet(ApiType type, Key key);
    }
}
