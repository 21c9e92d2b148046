package dev.jolm.cli.change;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.engine.preview.PreviewSummary;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Prints a preview as Markdown for a pull request. Everything that can come from a bundle is code, because escaping
 * does not stop a forge from turning text into links, mentions and commands.
 */
final class MarkdownPreviewPrinter {
    /** A GitHub comment holds 65,536 characters. */
    private static final int MAX_DETAILS = 50_000;

    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private MarkdownPreviewPrinter() {}

    static void print(Terminal terminal, PreparedOperatorChange change) {
        terminal.print("### " + code(change.packageName()) + " in namespace "
                + code(change.subscription().namespace()) + "\n");
        List<PreviewSummary.Line> summary = PreviewSummary.of(change.preview());
        summary.forEach(line -> terminal.print(
                "- " + (line.danger() ? ":warning: " : "") + "**" + line.topic() + ":** " + code(line.text())));
        terminal.print(summary.isEmpty() ? "No release would be installed.\n" : "");
        if (!change.isRefused()
                && (!change.edits().isEmpty() || change.approvalAnnotation().isPresent())) {
            terminal.print(folded("Manifests to commit", "yaml", change.manifestsYaml()));
        }
        var details = new StringWriter();
        PreviewPrinter.printDetails(Terminal.plain(details, details), change);
        terminal.print(folded("Full preview", "text", UntrustedTextFormatter.shorten(details.toString(), MAX_DETAILS)));
    }

    static String code(String text) {
        String line = UntrustedTextFormatter.oneLine(text);
        String fence = fence(line, 1);
        String padding = fence.length() > 1 ? " " : "";
        return fence + padding + line + padding + fence;
    }

    static String folded(String title, String language, String text) {
        String fence = fence(text, 3);
        return "<details><summary>" + title + "</summary>\n\n" + fence + language + "\n" + text.stripTrailing() + "\n"
                + fence + "\n\n</details>\n";
    }

    /** Longer than any run of backticks in the text, which therefore cannot close it. */
    private static String fence(String text, int shortest) {
        return "`"
                .repeat(BACKTICKS
                        .matcher(text)
                        .results()
                        .mapToInt(run -> run.group().length() + 1)
                        .reduce(shortest, Math::max));
    }
}
