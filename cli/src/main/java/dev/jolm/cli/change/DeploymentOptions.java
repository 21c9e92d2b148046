package dev.jolm.cli.change;

import dev.jolm.api.InputException;
import dev.jolm.api.TextFileReader;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.engine.patch.DeploymentPatches;
import dev.jolm.engine.patch.ImageRewrites;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that set a Subscription's patches and image rewrites. */
final class DeploymentOptions {
    @Option(
            names = "--patches",
            paramLabel = "FILE",
            description =
                    "Patch the operator's Deployments with this YAML list, in the form of Kustomize's patches. Replaces earlier ones.")
    @Nullable
    Path patches;

    @Option(names = "--no-patches", description = "Remove the patches.")
    boolean noPatches;

    @Option(
            names = "--rewrite-image",
            paramLabel = "PREFIX=REPLACEMENT",
            description = "Replace this prefix in the operator's images. Repeatable. Replaces earlier rules.")
    List<String> rewrites = new ArrayList<>();

    @Option(names = "--no-image-rewrites", description = "Remove the operator's image rewrites.")
    boolean noRewrites;

    /**
     * The annotations to change. An empty value removes one.
     *
     * @throws InputException if an option is malformed
     */
    Map<String, String> annotations() {
        if (noPatches && patches != null) {
            throw new InputException("use either --patches or --no-patches, not both");
        }
        if (noRewrites && !rewrites.isEmpty()) {
            throw new InputException("use either --rewrite-image or --no-image-rewrites, not both");
        }
        Map<String, String> annotations = new LinkedHashMap<>();
        if (noPatches || patches != null) {
            annotations.put(UpgradeAnnotations.PATCHES, patches == null ? "" : read(patches));
        }
        if (noRewrites || !rewrites.isEmpty()) {
            String rules = String.join(",", rewrites);
            ImageRewrites.parse(rules, "--rewrite-image");
            annotations.put(UpgradeAnnotations.IMAGE_REWRITES, rules);
        }
        return annotations;
    }

    private static String read(Path file) {
        try {
            String text = TextFileReader.read(file);
            if (DeploymentPatches.parse(text).isEmpty()) {
                throw new InputException("it has no patches", "to remove the operator's patches, use --no-patches");
            }
            return text;
        } catch (IOException e) {
            throw new InputException("--patches: cannot read " + file + "; give the path of a YAML file", e);
        } catch (InputException e) {
            throw InputException.about(file.toString(), e.message(), e);
        }
    }
}
