package dev.jolm.engine.preview;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.Problem;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.permission.PermissionSummaryLine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The few lines that open a preview, dangers first. */
public final class PreviewSummary {
    private static final int LISTED = 3;
    private static final int NAMESPACES = 8;
    private static final int MAX_LENGTH = 300;

    /**
     * @param topic jolm's own heading for the line, such as {@code Data loss}
     * @param text one line, which can quote a bundle
     */
    public record Line(boolean danger, String topic, String text) {}

    private final ChangePreview preview;
    private final List<Line> lines = new ArrayList<>();

    private PreviewSummary(ChangePreview preview) {
        this.preview = preview;
    }

    /** At most one line for each topic; empty if nothing would change and nothing is wrong. */
    public static List<Line> of(ChangePreview preview) {
        var summary = new PreviewSummary(preview);
        summary.addDangers();
        summary.addOverview();
        return List.copyOf(summary.lines);
    }

    private void addDangers() {
        add(true, "Blocked", "", preview.problems().stream().map(Problem::message));
        add(
                true,
                "Data loss",
                "drops the stored values of ",
                preview.plans().stream().flatMap(plan -> plan.removedFields().stream()));
        add(
                true,
                "Permissions",
                "",
                preview.permissions().gained().stream()
                        .filter(PermissionSummaryLine::isDangerous)
                        .map(PermissionSummaryLine::danger));
        add(
                true,
                "CRDs",
                "versions or fields are removed or restricted in ",
                preview.crds().stream().filter(CrdChangePreview::breaking).map(CrdChangePreview::name));
        addTenants();
        add(
                true,
                "Upgrade path",
                "",
                preview.notes().stream()
                        .filter(note -> List.of(ChangePreview.EDGE_ADDED, ChangePreview.RELEASE_SKIPPED)
                                .contains(note.reason()))
                        .map(Problem::message));
    }

    private void addTenants() {
        List<CrdChangePreview> shared = preview.crds().stream()
                .filter(crd -> crd.sharedWithHidden() || !crd.sharedWith().isEmpty())
                .toList();
        List<String> named = shared.stream()
                .flatMap(crd -> crd.sharedWith().stream())
                .distinct()
                .sorted()
                .toList();
        List<String> places = new ArrayList<>();
        if (!named.isEmpty()) {
            places.add((named.size() == 1 ? "namespace " : "namespaces ")
                    + UntrustedTextFormatter.list(named, NAMESPACES));
        }
        if (shared.stream().anyMatch(CrdChangePreview::sharedWithHidden)) {
            places.add("namespaces that are not shown to you");
        }
        add(
                true,
                "Other tenants",
                "operators in " + String.join(" and in ", places) + " also use the changing ",
                shared.stream().map(CrdChangePreview::name));
    }

    private void addOverview() {
        Map<String, List<ReleasePreview>> byPackage = new LinkedHashMap<>();
        preview.operators()
                .forEach(release -> byPackage
                        .computeIfAbsent(release.packageName(), name -> new ArrayList<>())
                        .add(release));
        add(false, "Change", "", byPackage.values().stream().map(PreviewSummary::move));
        addSignatures();
        add(
                false,
                "Extent",
                "",
                Stream.of(Stream.of(
                                count(preview.images().added().size(), "new image"),
                                count(preview.crds().size(), "CRD"),
                                count(preview.objects().size(), "other object"),
                                count(preview.permissions().gained().size(), "new permission rule"))
                        .filter(text -> !text.isEmpty())
                        .collect(joining(", "))));
        add(
                false,
                "Approval",
                "needed for ",
                Stream.of(count(
                        preview.plans().stream()
                                .filter(InstallPlanPreview::needsApproval)
                                .count(),
                        "InstallPlan")));
    }

    private void addSignatures() {
        List<SignatureCheck> checks = preview.operators().stream()
                .flatMap(release -> Stream.ofNullable(release.signature()))
                .toList();
        long verified = checks.stream().filter(SignatureCheck::verified).count();
        add(false, "Signatures", "verified for " + verified + " of ", Stream.of(count(checks.size(), "release")));
    }

    private static String move(List<ReleasePreview> steps) {
        ReleasePreview first = steps.get(0);
        return first.describeMove()
                + steps.get(steps.size() - 1).version()
                + (steps.size() > 1 ? " in " + steps.size() + " steps" : "");
    }

    private static String count(long number, String noun) {
        return number == 0 ? "" : number + " " + noun + (number == 1 ? "" : "s");
    }

    private void add(boolean danger, String topic, String prefix, Stream<String> parts) {
        List<String> all = parts.filter(part -> !part.isEmpty()).distinct().toList();
        if (!all.isEmpty()) {
            String text = all.stream()
                    .limit(LISTED)
                    .map(part -> UntrustedTextFormatter.shorten(part, MAX_LENGTH))
                    .collect(joining("; "));
            lines.add(new Line(
                    danger,
                    topic,
                    UntrustedTextFormatter.oneLine(
                            prefix + text + (all.size() > LISTED ? "; and " + (all.size() - LISTED) + " more" : ""))));
        }
    }
}
