package dev.jolm.cli.change;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.Problem;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.ApprovalAnnotation;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.engine.permission.PermissionDiff;
import dev.jolm.engine.permission.PermissionSummaryLine;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.CrdChangePreview;
import dev.jolm.engine.preview.ImageChangePreview;
import dev.jolm.engine.preview.InstallPlanPreview;
import dev.jolm.engine.preview.ObjectChangePreview;
import dev.jolm.engine.preview.PreviewSummary;
import dev.jolm.engine.preview.ReleasePreview;
import dev.jolm.engine.preview.SignatureCheck;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Prints a preview as text. After the summary, the most important parts come last, next to the prompt. */
final class PreviewPrinter {
    private static final String INDENT = "  ";
    private static final int DIFF_LINES = 40;
    private static final int IMAGES = 10;
    private static final int NAMESPACES = 4;

    private final Terminal terminal;
    private boolean shortened;

    private PreviewPrinter(Terminal terminal) {
        this.terminal = terminal;
    }

    static void print(Terminal terminal, PreparedOperatorChange change) {
        if (change.changesNothing()) {
            return;
        }
        List<PreviewSummary.Line> summary = PreviewSummary.of(change.preview());
        if (!summary.isEmpty()) {
            terminal.print(TextStyle.HEADING, "Summary");
            summary.forEach(line -> terminal.print(
                    line.danger() ? TextStyle.BAD : TextStyle.PLAIN,
                    INDENT + (line.danger() ? "! " : "  ") + line.topic() + ": " + line.text()));
            terminal.print("");
        }
        printDetails(terminal, change);
        change.approvalAnnotation()
                .filter(any -> !change.isRefused())
                .ifPresent(value -> terminal.print(
                        TextStyle.FAINT,
                        "To approve by commit, annotate the Subscription with " + ApprovalAnnotation.KEY + ": \""
                                + value + "\""));
        terminal.print("");
    }

    static void printDetails(Terminal terminal, PreparedOperatorChange change) {
        List<String> writes = Stream.concat(change.edits().stream(), change.approvals().stream())
                .toList();
        if (!change.isRefused() && !writes.isEmpty()) {
            terminal.print(TextStyle.HEADING, "Edits");
            writes.forEach(edit -> terminal.print(INDENT + UntrustedTextFormatter.oneLine(edit)));
            terminal.print("");
        }
        new PreviewPrinter(terminal).print(change.preview());
    }

    private void print(ChangePreview preview) {
        if (!preview.changesNothing()) {
            terminal.print(TextStyle.HEADING, "Operators in namespace " + preview.namespace());
            preview.operators().forEach(operator -> item(TextStyle.PLAIN, describe(operator)));
            signatures(preview.operators());
            images(preview.images());
            crds(preview.crds());
            objects(preview.objects(), preview.namespace());
            permissions(preview.permissions());
            approval(preview);
        } else if (!preview.isRefused()) {
            terminal.print("No release would be installed in namespace " + preview.namespace() + ".");
            images(preview.images());
            objects(preview.objects(), preview.namespace());
        }
        if (shortened) {
            terminal.print(TextStyle.FAINT, "\nSome output is truncated; use --dry-run -o json for more.");
        }
        remarks("Notes", TextStyle.WARNING, preview.notes());
        remarks("Blocking problems", TextStyle.BAD, preview.problems());
    }

    private static String describe(ReleasePreview operator) {
        return operator.describeMove() + operator.version() + " (" + (operator.dependency() ? "a dependency; " : "")
                + (operator.channel().isEmpty() ? "" : "channel " + operator.channel() + " of ") + "catalog "
                + operator.catalog() + ")";
    }

    private void signatures(List<ReleasePreview> operators) {
        List<SignatureCheck> checks = operators.stream()
                .flatMap(operator -> Stream.ofNullable(operator.signature()))
                .toList();
        if (!checks.isEmpty()) {
            heading("Signatures");
            checks.forEach(check -> item(check.verified() ? TextStyle.GOOD : TextStyle.WARNING, check.message()));
        }
    }

    private void images(ImageChangePreview images) {
        if (!images.equals(ImageChangePreview.NONE)) {
            heading("Images");
            printTruncated(images.added(), IMAGES, image -> item(TextStyle.GOOD, "+ " + image));
            printTruncated(images.removed(), IMAGES, image -> item(TextStyle.BAD, "- " + image));
        }
    }

    private void crds(List<CrdChangePreview> crds) {
        if (!crds.isEmpty()) {
            heading("CRDs");
        }
        for (CrdChangePreview crd : crds) {
            if (crd.action() == ObjectChangePreview.Action.Create) {
                item(TextStyle.GOOD, "+ " + crd.name() + " (" + String.join(", ", crd.versions()) + ")");
            } else {
                item(TextStyle.WARNING, "~ " + crd.name());
                crd.changes().forEach(change -> item(TextStyle.PLAIN, INDENT.repeat(2) + change));
            }
        }
    }

    private void objects(List<ObjectChangePreview> objects, String home) {
        if (objects.isEmpty()) {
            return;
        }
        heading("Other objects");
        byKind(objects, home, ObjectChangePreview.Action.Create, TextStyle.GOOD, "+ ");
        byKind(objects, home, ObjectChangePreview.Action.Delete, TextStyle.BAD, "- ");
        objects.stream()
                .filter(object -> object.action() == ObjectChangePreview.Action.Update)
                .forEach(object -> update(object, home));
    }

    /** Lists every name once, with all the namespaces that get an object of that name. */
    private void byKind(
            List<ObjectChangePreview> objects,
            String home,
            ObjectChangePreview.Action action,
            TextStyle style,
            String sign) {
        Map<String, Map<String, List<String>>> kinds = new TreeMap<>();
        objects.stream()
                .filter(object -> object.action() == action)
                .forEach(object -> kinds.computeIfAbsent(object.kind(), kind -> new LinkedHashMap<>())
                        .computeIfAbsent(object.name(), name -> new ArrayList<>())
                        .add(object.namespace()));
        kinds.forEach((kind, names) -> item(
                style,
                sign + kind + " "
                        + names.entrySet().stream()
                                .map(named -> placed(named.getKey(), named.getValue(), home))
                                .collect(joining(", "))));
    }

    private String placed(String name, List<String> namespaces, String home) {
        if (List.of("", home).containsAll(namespaces)) {
            return name;
        }
        shortened |= namespaces.size() > NAMESPACES;
        return name + " (in "
                + (namespaces.contains(ObjectChangePreview.EVERY_NAMESPACE)
                        ? "every other namespace"
                        : UntrustedTextFormatter.list(namespaces, NAMESPACES))
                + ")";
    }

    private void update(ObjectChangePreview object, String home) {
        item(
                TextStyle.WARNING,
                "~ " + object.kind() + " " + placed(object.name(), List.of(object.namespace()), home)
                        + (object.withheld().isEmpty() ? "" : " (" + object.withheld() + ")"));
        printTruncated(object.diff().lines().toList(), DIFF_LINES, line -> {
            TextStyle style =
                    line.startsWith("+") ? TextStyle.GOOD : line.startsWith("-") ? TextStyle.BAD : TextStyle.FAINT;
            terminal.print(style, INDENT.repeat(3) + line);
        });
    }

    private void permissions(PermissionDiff change) {
        if (change.gained().isEmpty()) {
            terminal.print("\nNo permissions are gained.");
        }
        if (!change.lost().isEmpty()) {
            heading("Permissions lost");
            change.lost().forEach(permission -> item(TextStyle.PLAIN, "- " + permission.describe()));
        }
        if (!change.gained().isEmpty()) {
            heading("Permissions gained");
            change.gained().forEach(this::gained);
        }
    }

    private void approval(ChangePreview preview) {
        List<InstallPlanPreview> waiting = preview.plans().stream()
                .filter(InstallPlanPreview::needsApproval)
                .toList();
        if (!waiting.isEmpty()) {
            heading("Needs approval");
            waiting.forEach(plan -> item(TextStyle.WARNING, plan.describe() + ": " + plan.approvalReason()));
        }
        terminal.print(TextStyle.FAINT, "\nFingerprint: " + preview.fingerprint());
    }

    private void gained(PermissionSummaryLine permission) {
        item(
                permission.isDangerous() ? TextStyle.BAD : TextStyle.PLAIN,
                (permission.isDangerous() ? "! " : "+ ") + permission);
    }

    private void remarks(String heading, TextStyle style, List<Problem> remarks) {
        if (!remarks.isEmpty()) {
            heading(heading);
            remarks.forEach(remark -> item(style, UntrustedTextFormatter.oneLine(remark.message())));
        }
    }

    private void printTruncated(List<String> lines, int most, Consumer<String> print) {
        lines.stream().limit(most).forEach(print);
        if (lines.size() > most) {
            shortened = true;
            item(TextStyle.FAINT, INDENT + "... and " + (lines.size() - most) + " more");
        }
    }

    private void heading(String text) {
        terminal.print("");
        terminal.print(TextStyle.HEADING, text);
    }

    /** Always one line, so that text from a bundle cannot imitate another item. */
    private void item(TextStyle style, String text) {
        terminal.print(style, INDENT + text.replace('\n', ' '));
    }
}
