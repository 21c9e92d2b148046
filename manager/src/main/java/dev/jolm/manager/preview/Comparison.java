package dev.jolm.manager.preview;

import static java.util.Comparator.comparing;

import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.plan.Planned;
import dev.jolm.manager.plan.PreflightResult;
import dev.jolm.manager.subscription.Course;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.model.upgrade.RemovedFields;
import dev.jolm.model.upgrade.ReviewedFingerprints;
import dev.jolm.planner.permission.EffectivePermissions;
import dev.jolm.planner.permission.Permission;
import dev.jolm.planner.permission.PermissionChange;
import dev.jolm.planner.plan.PlanFingerprint;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.preview.ChangePreview;
import dev.jolm.planner.preview.ChangePreview.Remark;
import dev.jolm.planner.preview.ImageChange;
import dev.jolm.planner.preview.OperatorChange;
import dev.jolm.planner.preview.PlanPreview;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Follows releases, plan after plan, and sets where they lead against what runs now. */
final class Comparison {
    private final Cluster cluster;
    private final BundleStore store;
    private final OperatorGroup group;
    private final List<OperatorChange> operators = new ArrayList<>();
    private final List<PlanPreview> plans = new ArrayList<>();
    private final Map<String, Journey> byPackage = new LinkedHashMap<>();

    /** @param held all that any of the package's new releases may do */
    private record Journey(Optional<Running> from, List<Planned> releases, EffectivePermissions held) {
        Planned to() {
            return releases.get(releases.size() - 1);
        }
    }

    /** @param checked the preflight of each step, up to the first that fails */
    Comparison(
            Cluster cluster,
            BundleStore store,
            OperatorGroup group,
            List<Course.Step> steps,
            List<PreflightResult> checked) {
        this.cluster = cluster;
        this.store = store;
        this.group = group;
        for (int step = 0; step < steps.size(); step++) {
            plans.add(plan(
                    step + 1,
                    steps.get(step),
                    step < checked.size() ? checked.get(step).removedFields() : Optional.empty()));
            for (Release release : steps.get(step).releases()) {
                add(step + 1, Planned.of(release, store.read(release.bundle()), group));
            }
        }
    }

    private PlanPreview plan(int number, Course.Step step, Optional<RemovedFields> removed) {
        return new PlanPreview(
                number,
                PlanFingerprint.of(step.releases(), store::read, group),
                PlanPreview.digestsOf(step.releases()),
                PlanFingerprint.targets(group),
                removed.map(fields -> fields.message()
                                + step.hold()
                                        .map(any -> ". Also, " + step.approvalReason())
                                        .orElse(""))
                        .orElse(step.approvalReason()),
                step.hold().map(PlanHold::permissions).orElse(""),
                removed.map(RemovedFields::fields).orElse(List.of()));
    }

    private void add(int step, Planned planned) {
        Release release = planned.release();
        Journey last = byPackage.get(release.bundle().packageName());
        Optional<Running> from = last != null
                ? last.from
                : cluster.csvs
                        .get(group.namespace(), release.replaces())
                        .filter(csv -> !csv.isCopy())
                        .map(csv -> Running.of(csv, store));
        operators.add(change(step, planned, last != null ? Optional.of(last.to().csv()) : from.map(Running::csv)));
        EffectivePermissions held = permissions(planned);
        List<Planned> releases = new ArrayList<>(last == null ? List.of() : last.releases);
        releases.add(planned);
        byPackage.put(
                release.bundle().packageName(),
                new Journey(from, releases, last == null ? held : held.plus(last.held)));
    }

    private static OperatorChange change(int step, Planned planned, Optional<ClusterServiceVersion> previous) {
        Release release = planned.release();
        OperatorChange.Action move =
                release.rollback() ? OperatorChange.Action.Rollback : OperatorChange.Action.Upgrade;
        return new OperatorChange(
                step,
                previous.isEmpty() ? OperatorChange.Action.Install : move,
                release.bundle().packageName(),
                release.name(),
                planned.csv().spec().version(),
                previous.map(Resource::name).orElse(""),
                previous.map(csv -> csv.spec().version()).orElse(""),
                release.channel(),
                release.bundle().catalog(),
                release.dependency());
    }

    ChangePreview preview(Writes writes, List<Subscription> subscriptions, List<Remark> problems, List<Remark> notes) {
        byPackage
                .values()
                .forEach(journey -> writes.add(journey.releases, journey.to().config(subscriptions), journey.from));
        List<ClusterServiceVersion> all = byPackage.values().stream()
                .flatMap(journey -> journey.releases.stream())
                .map(Planned::csv)
                .toList();
        List<ClusterServiceVersion> last =
                byPackage.values().stream().map(journey -> journey.to().csv()).toList();
        writes.addGroup(all);
        List<Running> running = byPackage.values().stream()
                .flatMap(journey -> journey.from.stream())
                .toList();
        List<ClusterServiceVersion> before = running.stream().map(Running::csv).toList();
        return new ChangePreview(
                group.namespace(),
                operators,
                plans,
                new ReviewedFingerprints(
                                plans.stream().map(PlanPreview::fingerprint).toList())
                        .toString(),
                new ImageChange(
                        ImageChange.between(before, all).added(),
                        ImageChange.between(before, last).removed()),
                writes.crds(),
                writes.objects(),
                permissions(),
                problems,
                Stream.concat(
                                notes.stream(),
                                running.stream().filter(old -> !old.whole()).map(Comparison::partlyKnown))
                        .toList());
    }

    /** Each operator is compared with itself: what one has already is still a gain for another. */
    private PermissionChange permissions() {
        List<Permission> gained = new ArrayList<>();
        List<Permission> lost = new ArrayList<>();
        byPackage.forEach((name, journey) -> {
            EffectivePermissions before = journey.from
                    .map(old -> old.permissions(group, cluster::roles))
                    .orElse(EffectivePermissions.NONE);
            journey.held.beyond(before).forEach(line -> gained.add(attributed(line, name)));
            before.beyond(permissions(journey.to())).forEach(line -> lost.add(attributed(line, name)));
        });
        Comparator<Permission> dangerousFirst = comparing(line -> !line.isDangerous());
        gained.sort(dangerousFirst);
        lost.sort(dangerousFirst);
        return new PermissionChange(gained, lost);
    }

    private Permission attributed(Permission line, String packageName) {
        return byPackage.size() > 1 && line.holder().equals(Permission.OPERATOR)
                ? new Permission(
                        packageName, line.namespaces(), line.verbs(), line.resources(), line.names(), line.danger())
                : line;
    }

    private EffectivePermissions permissions(Planned planned) {
        return EffectivePermissions.of(planned.bundle(), group, cluster::roles);
    }

    private static Remark partlyKnown(Running old) {
        return new Remark(
                "OldBundleUnavailable",
                "The bundle of " + old.csv().name() + " could not be pulled, so only its CSV was compared: "
                        + "more objects may go, and fewer permissions may be new.");
    }
}
