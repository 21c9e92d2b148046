package dev.jolm.cli.mirror;

import com.google.common.math.LongMath;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.ShellQuoting;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.mirror.MirrorClusterSettings;
import dev.jolm.client.mirror.MirroredImage;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Prints the result of a mirror run. After a run to a registry, stdout is a manifest that kubectl accepts. */
record MirrorReportPrinter(Terminal terminal, MirrorReport report) {
    private static final int UNDECLARED_SHOWN = 20;
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB");

    static String size(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = Math.min(LongMath.log2(bytes, RoundingMode.DOWN) / 10, UNITS.size());
        return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, unit), UNITS.get(unit - 1));
    }

    void print(OutputFormatOption output) {
        warnOfMissingImages();
        report.withStatus(MirroredImage.Status.failed)
                .forEach(image -> terminal.error("cannot mirror " + image.image() + ": " + image.error()));
        output.print(terminal, report, this::printText);
        summarize();
    }

    private void warnOfMissingImages() {
        report.undeclared().stream()
                .limit(UNDECLARED_SHOWN)
                .forEach(found -> terminal.warn(found.image() + " is not copied: it is in " + found.place() + " of "
                        + UntrustedTextFormatter.list(found.bundles(), 2) + ", but not in relatedImages"));
        int undeclared = report.undeclared().size();
        if (undeclared > 0) {
            terminal.note((undeclared > UNDECLARED_SHOWN ? "-o json lists all " + undeclared + ". " : "")
                    + "To copy such images, add --with-undeclared, or --add-image for each.");
        }
        List<String> skipped = report.withStatus(MirroredImage.Status.skipped).stream()
                .map(MirroredImage::image)
                .toList();
        if (!skipped.isEmpty()) {
            terminal.warn("left out because of --skip-image: " + UntrustedTextFormatter.list(skipped, 10));
        }
    }

    private void printText() {
        if (report.dryRun()) {
            Stream.concat(report.images().stream(), Stream.of(report.catalog()))
                    .filter(image -> image.status() == MirroredImage.Status.pending)
                    .forEach(image -> terminal.print(
                            image.image().equals(image.destination())
                                    ? image.image()
                                    : image.image() + " -> " + image.destination()));
        }
        MirrorClusterSettings settings = report.settings();
        if (settings == null) {
            return;
        }
        if (!settings.flags().isEmpty()) {
            terminal.print("# First give the manager these flags, with jolm setup or in the Helm value \"flags\":");
            settings.flags().forEach(flag -> terminal.print("#   " + flag));
        }
        String location = report.catalog().destination();
        if (!settings.catalogSource().at("/spec/image").asText().equals(location)) {
            terminal.print("# The catalog keeps the name that it was signed under. It is pulled from " + location);
        }
        terminal.print(YamlWriter.write(settings.catalogSource()).stripTrailing());
    }

    private void summarize() {
        boolean dryRun = report.dryRun();
        int moved = report.withStatus(dryRun ? MirroredImage.Status.pending : MirroredImage.Status.copied)
                .size();
        terminal.note((dryRun ? "Would copy " : "Copied ") + images(moved) + " (" + size(report.bytes()) + ") to "
                + report.destination() + ", which already had "
                + report.withStatus(MirroredImage.Status.present).size() + ".");
        long verified = Stream.concat(report.images().stream(), Stream.of(report.catalog()))
                .filter(image -> !image.verified().isEmpty())
                .count();
        if (verified > 0) {
            terminal.note("Verified the signatures of " + images(verified) + ".");
        }
        MirroredImage catalog = report.catalog();
        if (!report.signedWith().isEmpty()) {
            terminal.note((dryRun ? "Would sign" : "Signed") + " the catalog with key " + report.signedWith() + ".");
        } else if (!report.failed() && report.rebuilt() && catalog.attachments() == 0) {
            terminal.note(
                    "The catalog is a new image, so no publisher's signature covers it. To sign it, add --sign-key.");
        }
        if (report.failed()) {
            terminal.error("the catalog " + (dryRun ? "would not be" : "is not") + " published: " + catalog.error());
        } else if (!dryRun) {
            terminal.note(
                    report.settings() == null
                            ? "The archive is complete. Next: jolm mirror " + ShellQuoting.quote(report.destination())
                                    + " --to REGISTRY"
                            : "The catalog is " + catalog.destination() + "@" + catalog.digest());
        }
    }

    static String images(long count) {
        return count + (count == 1 ? " image" : " images");
    }
}
