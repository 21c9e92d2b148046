package dev.jolm.engine.preview;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.api.Problem;
import dev.jolm.api.v0.CsvSpec;
import java.util.List;
import java.util.Map;

/**
 * What an OperatorGroup's ServiceAccount needs for a Subscription.
 *
 * @param releases those that the rules cover: the installed ones, and each that would follow
 * @param rules by namespace; the empty one is the whole cluster
 * @param problems why later releases are not covered
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record InstallerRulesPreview(
        List<String> releases, Map<String, List<CsvSpec.PolicyRule>> rules, List<Problem> problems) {}
