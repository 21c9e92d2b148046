package dev.jolm.cli.why;

import dev.jolm.admin.why.Explanation;
import dev.jolm.admin.why.Explanation.Link;
import dev.jolm.admin.why.Explanation.RootCause;
import dev.jolm.model.Key;
import dev.jolm.model.Text;
import dev.jolm.model.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** An explanation for people. Whatever comes from the cluster stays on its line, so it cannot pose as another part. */
public final class ChainText {
    private ChainText() {}

    public static String of(Explanation operator) {
        List<String> lines = new ArrayList<>(List.of(verdict(operator)));
        int width = operator.chain().stream()
                .mapToInt(link -> subject(link).length())
                .max()
                .orElse(1);
        operator.chain()
                .forEach(link -> lines.add(("  %-8s %-" + width + "s  %s")
                        .formatted(
                                link.state().name().toLowerCase(Locale.ROOT),
                                subject(link),
                                Text.oneLine(link.detail()))));
        RootCause cause = operator.cause();
        if (cause != null) {
            lines.add("");
            lines.addAll(cause(cause));
        }
        operator.notes().forEach(note -> lines.add("Note: " + Text.oneLine(note)));
        return String.join("\n", lines);
    }

    static String verdict(Explanation operator) {
        return new Key(operator.namespace(), operator.name())
                + (operator.healthy() ? " is healthy" : " is not healthy");
    }

    private static List<String> cause(RootCause cause) {
        List<String> lines =
                new ArrayList<>(List.of("Cause: " + Text.oneLine(cause.reason() + ": " + cause.message())));
        cause.evidence().forEach(line -> lines.add("  | " + Text.oneLine(line)));
        if (!cause.remedy().isEmpty()) {
            lines.add("Remedy: " + Text.oneLine(cause.remedy()));
        }
        if (!cause.manifests().isEmpty()) {
            lines.add("If you trust the operator with it, apply this with kubectl:");
            cause.manifests()
                    .forEach(object ->
                            lines.add("---\n" + YamlWriter.write(object).stripTrailing()));
            lines.add("...");
        }
        return lines;
    }

    private static String subject(Link link) {
        return Text.oneLine(link.kind() + " " + link.name()).strip();
    }
}
