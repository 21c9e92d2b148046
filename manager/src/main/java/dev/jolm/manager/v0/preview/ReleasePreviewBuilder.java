package dev.jolm.manager.v0.preview;

import static java.util.Comparator.comparing;

import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.permission.EffectivePermissions;
import dev.jolm.engine.permission.PermissionDiff;
import dev.jolm.engine.permission.PermissionSummaryLine;
import dev.jolm.engine.plan.InstallPlanFingerprint;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.InstallPlanPreview;
import dev.jolm.engine.preview.ReleasePreview;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import dev.jolm.manager.v0.plan.InstallPlanPreflightChecker;
import dev.jolm.manager.v0.plan.PreflightResult;
import dev.jolm.manager.v0.subscription.PreviewedInstallPlans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares the releases of a sequence of InstallPlans with the running releases. */
final class ReleasePreviewBuilder {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final NonBlockingBundleReader bundles;
    private final OperatorGroup group;
    private final List<ReleasePreview> operators = new ArrayList<>();
    private final List<InstallPlanPreview> plans = new ArrayList<>();
    private final Map<String, PackageChange> byPackage = new LinkedHashMap<>();

    /** @param held the combined permissions of all the package's new releases */
    private record PackageChange(
            Optional<RunningRelease> from, List<RenderedRelease> releases, EffectivePermissions held) {
        RenderedRelease to() {
            return releases.get(releases.size() - 1);
        }
    }

    /** @param checked the preflight result of each step, up to the first that fails */
    ReleasePreviewBuilder(
            OlmCaches olm,
            RbacCaches rbac,
            NonBlockingBundleReader bundles,
            OperatorGroup group,
            List<PreviewedInstallPlans.Step> steps,
            List<InstallPlanPreflightChecker.RenderedPlan> rendered,
            List<PreflightResult> checked) {
        this.olm = olm;
        this.rbac = rbac;
        this.bundles = bundles;
        this.group = group;
        for (int step = 0; step < steps.size(); step++) {
            plans.add(plan(
                    step + 1,
                    steps.get(step),
                    rendered.get(step).releases(),
                    step < checked.size() ? checked.get(step).removedFields() : Optional.empty()));
            for (RenderedRelease planned : rendered.get(step).releases()) {
                add(step + 1, planned);
            }
        }
    }

    private InstallPlanPreview plan(
            int number,
            PreviewedInstallPlans.Step step,
            List<RenderedRelease> releases,
            Optional<RemovedCrdFields> removed) {
        return new InstallPlanPreview(
                number,
                InstallPlanFingerprint.of(releases, group),
                InstallPlanPreview.digestsOf(step.releases()),
                InstallPlanFingerprint.targets(group),
                removed.map(fields -> fields.message()
                                + step.hold()
                                        .map(any -> ". Also, " + step.approvalReason())
                                        .orElse(""))
                        .orElse(step.approvalReason()),
                step.hold().map(InstallPlanApprovalHold::permissions).orElse(""),
                removed.map(RemovedCrdFields::fields).orElse(List.of()));
    }

    private void add(int step, RenderedRelease planned) {
        ResolvedRelease release = planned.release();
        PackageChange last = byPackage.get(release.bundle().packageName());
        Optional<RunningRelease> from = last != null
                ? last.from
                : olm.csvs
                        .get(group.namespace(), release.replaces())
                        .filter(csv -> !csv.isCopy())
                        .map(csv -> RunningRelease.of(csv, bundles));
        operators.add(
                change(step, planned, last != null ? Optional.of(last.to().csv()) : from.map(RunningRelease::csv)));
        EffectivePermissions held = permissions(planned);
        List<RenderedRelease> releases = new ArrayList<>(last == null ? List.of() : last.releases);
        releases.add(planned);
        byPackage.put(
                release.bundle().packageName(),
                new PackageChange(from, releases, last == null ? held : held.plus(last.held)));
    }

    private ReleasePreview change(int step, RenderedRelease planned, Optional<ClusterServiceVersion> previous) {
        ResolvedRelease release = planned.release();
        ReleasePreview.Action move =
                release.rollback() ? ReleasePreview.Action.Rollback : ReleasePreview.Action.Upgrade;
        return new ReleasePreview(
                step,
                previous.isEmpty() ? ReleasePreview.Action.Install : move,
                release.bundle().packageName(),
                release.name(),
                planned.csv().spec().version(),
                previous.map(Resource::name).orElse(""),
                previous.map(csv -> csv.spec().version()).orElse(""),
                release.channel(),
                release.bundle().catalog(),
                release.dependency(),
                bundles.signature(release.bundle()).orElse(null));
    }

    ChangePreview preview(
            ObjectChangePreviewBuilder writes,
            List<Subscription> subscriptions,
            List<Problem> problems,
            List<Problem> notes) {
        byPackage
                .values()
                .forEach(change -> writes.add(change.releases, change.to().settings(subscriptions), change.from));
        List<ClusterServiceVersion> all = byPackage.values().stream()
                .flatMap(change -> change.releases.stream())
                .map(RenderedRelease::csv)
                .toList();
        writes.addGroup(all);
        List<RunningRelease> running = byPackage.values().stream()
                .flatMap(change -> change.from.stream())
                .toList();
        return new ChangePreview(
                group.namespace(),
                operators,
                plans,
                new ReviewedPlanFingerprints(plans.stream()
                                .map(InstallPlanPreview::fingerprint)
                                .toList())
                        .toString(),
                writes.images(),
                writes.crds(),
                writes.objects(),
                permissions(),
                problems,
                Stream.concat(
                                notes.stream(),
                                running.stream()
                                        .filter(old -> !old.bundleAvailable())
                                        .map(ReleasePreviewBuilder::oldBundleUnavailable))
                        .toList());
    }

    /** Compares each operator separately, because a permission that one already has is still new for another. */
    private PermissionDiff permissions() {
        List<PermissionSummaryLine> gained = new ArrayList<>();
        List<PermissionSummaryLine> lost = new ArrayList<>();
        byPackage.forEach((name, change) -> {
            EffectivePermissions before =
                    change.from.map(old -> old.permissions(group, rbac::roles)).orElse(EffectivePermissions.NONE);
            change.held.minus(before).forEach(line -> gained.add(attributed(line, name)));
            before.minus(permissions(change.to())).forEach(line -> lost.add(attributed(line, name)));
        });
        Comparator<PermissionSummaryLine> dangerousFirst = comparing(line -> !line.isDangerous());
        gained.sort(dangerousFirst);
        lost.sort(dangerousFirst);
        return new PermissionDiff(gained, lost);
    }

    private PermissionSummaryLine attributed(PermissionSummaryLine line, String packageName) {
        return byPackage.size() > 1 && line.holder().equals(PermissionSummaryLine.OPERATOR)
                ? new PermissionSummaryLine(
                        packageName, line.namespaces(), line.verbs(), line.resources(), line.names(), line.danger())
                : line;
    }

    private EffectivePermissions permissions(RenderedRelease planned) {
        return EffectivePermissions.of(planned.bundle(), group, rbac::roles);
    }

    private static Problem oldBundleUnavailable(RunningRelease old) {
        return new Problem(
                "OldBundleUnavailable",
                "The bundle of " + old.csv().name() + " could not be pulled, so only its CSV was compared: "
                        + "more objects may be deleted, and fewer permissions may be new.");
    }
}
