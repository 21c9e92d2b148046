package dev.jolm.engine.group;

import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.OperatorCondition;
import java.util.Optional;

/** Whether an operator lets itself be replaced. */
public final class UpgradeableCondition {
    private static final String TYPE = "Upgradeable";

    private UpgradeableCondition() {}

    /** Why the CSV that this OperatorCondition belongs to may not be replaced now, with the remedy; empty if it may. */
    public static Optional<String> obstacle(OperatorCondition of) {
        Optional<Condition> override = Condition.find(of.spec().overrides(), TYPE);
        if (override.isPresent()) {
            return override.filter(found -> !found.holds())
                    .map(found -> "an override holds the upgrade of " + of.name() + quoted(found)
                            + "; remove it from spec.overrides of " + of.describe() + ", or set it to True");
        }
        // The spec is what the status is about to say, so neither a new entry nor a removed one is missed.
        return Condition.find(of.spec().conditions(), TYPE)
                .filter(found -> found.status().equals("False"))
                .map(found -> "operator " + of.name() + " reports that it is not upgradeable" + quoted(found)
                        + "; wait for it, or add Upgradeable=True to spec.overrides of " + of.describe());
    }

    private static String quoted(Condition condition) {
        String words = condition.message().isEmpty() ? condition.reason() : condition.message();
        return words.isEmpty() ? "" : ": " + words;
    }
}
