package dev.jolm.engine.group;

import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.OperatorCondition;
import java.util.Optional;

/** Evaluates the Upgradeable condition of an OperatorCondition. */
public final class UpgradeableConditionEvaluator {
    private static final String TYPE = "Upgradeable";

    private UpgradeableConditionEvaluator() {}

    /** Why the OperatorCondition's CSV may not be replaced now, and the remedy; empty if it may. */
    public static Optional<String> blockingReason(OperatorCondition of) {
        Optional<Condition> override = Condition.find(of.spec().overrides(), TYPE);
        if (override.isPresent()) {
            return override.filter(found -> !found.holds())
                    .map(found -> "an override blocks the upgrade of " + of.name() + quoted(found)
                            + "; remove it from spec.overrides of " + of.describe() + ", or set it to True");
        }
        // Read the spec, because the status lags behind it and could miss an added or removed condition.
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
