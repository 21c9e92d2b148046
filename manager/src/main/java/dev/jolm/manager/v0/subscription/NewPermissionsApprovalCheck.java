package dev.jolm.manager.v0.subscription;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.permission.EffectivePermissions;
import dev.jolm.engine.permission.PermissionSummaryLine;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import dev.jolm.registry.oci.ImageReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides whether {@code jolm.dev/hold-new-permissions} holds an InstallPlan for approval. */
record NewPermissionsApprovalCheck(RbacCaches rbac, NonBlockingBundleReader bundles, OperatorGroup group) {
    private static final int MAX_LINES = 8;
    private static final int MAX_LINE_LENGTH = 240;

    /** A first install is never held. An upgrade whose permissions cannot be compared is held. */
    Optional<InstallPlanApprovalHold> of(InstallPlanProposer.Proposal proposal) {
        if (proposal.members().stream().noneMatch(UpgradeAnnotations::holdsNewPermissions)
                || proposal.releases().stream()
                        .noneMatch(release -> upgradedBy(proposal, release).isPresent())) {
            return Optional.empty();
        }
        List<String> lines = new ArrayList<>();
        for (ResolvedRelease release : proposal.releases()) {
            Optional<ResolvedSubscription> resolved = upgradedBy(proposal, release);
            if (resolved.isPresent() || release.dependency()) {
                gains(release, resolved).ifPresent(lines::add);
            }
        }
        return lines.isEmpty()
                ? Optional.empty()
                : Optional.of(new InstallPlanApprovalHold(
                        UntrustedTextFormatter.shorten(String.join(". ", lines), MAX_LINES * MAX_LINE_LENGTH)));
    }

    private Optional<String> gains(ResolvedRelease release, Optional<ResolvedSubscription> resolved) {
        try {
            List<PermissionSummaryLine> gained = permissions(release.bundle())
                    .minus(resolved.map(found -> existingPermissions(found, release.bundle()))
                            .orElse(EffectivePermissions.NONE));
            String listed = gained.stream()
                    .limit(MAX_LINES)
                    .map(line -> UntrustedTextFormatter.shorten(line.toString(), MAX_LINE_LENGTH))
                    .collect(joining("; "));
            return gained.isEmpty()
                    ? Optional.empty()
                    : Optional.of((release.dependency() ? "the new dependency " : "") + release.name() + " gains "
                            + listed
                            + (gained.size() > MAX_LINES ? "; and " + (gained.size() - MAX_LINES) + " more" : ""));
        } catch (InputException e) {
            return Optional.of("the permissions of " + release.name() + " are unknown: " + e.getMessage());
        }
    }

    /** The Subscription that this release upgrades. It is still an upgrade if the old CSV was deleted. */
    private static Optional<ResolvedSubscription> upgradedBy(
            InstallPlanProposer.Proposal proposal, ResolvedRelease release) {
        return proposal.group().members().stream()
                .filter(member -> release.isFor(member.subscription()))
                .filter(member -> member.installed() != null
                        || !List.of("", release.name())
                                .contains(member.subscription().status().installedCSV()))
                .findFirst();
    }

    private EffectivePermissions existingPermissions(ResolvedSubscription resolved, BundleRef next) {
        if (resolved.installed() == null) {
            return ReleaseHistory.of(resolved.subscription())
                    .current()
                    .filter(last -> last.image().contains("@"))
                    .flatMap(last -> ifAvailable(new BundleRef(
                            next.catalog(),
                            next.packageName(),
                            last.name(),
                            last.image(),
                            ImageReference.parse(last.image()).digest(),
                            next.convert())))
                    .orElse(EffectivePermissions.NONE);
        }
        return Stream.concat(Stream.of(resolved.installed()), resolved.replaced().stream())
                .map(csv -> BundleRef.of(csv)
                        .flatMap(this::ifAvailable)
                        .orElseGet(() -> EffectivePermissions.of(csv, List.of(), group, rbac::roles)))
                .reduce(EffectivePermissions.NONE, EffectivePermissions::plus);
    }

    /** Without the old bundle, fewer existing permissions are known, which errs towards holding the plan. */
    private Optional<EffectivePermissions> ifAvailable(BundleRef bundle) {
        try {
            return Optional.of(permissions(bundle));
        } catch (BundleUnavailableException gone) {
            return Optional.empty();
        }
    }

    private EffectivePermissions permissions(BundleRef bundle) {
        return EffectivePermissions.of(RenderedBundle.of(bundles.read(bundle), group.namespace()), group, rbac::roles);
    }
}
