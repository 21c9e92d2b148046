package dev.jolm.admin.install;

import dev.jolm.admin.install.InstallResult.Ending;
import dev.jolm.admin.why.Explanation;
import dev.jolm.admin.why.Why;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import java.util.List;
import java.util.stream.Stream;

/**
 * How an install, upgrade, approval or rollback ended.
 *
 * @param operators the one that was asked for, then the dependencies that came with the change
 * @param why unless it succeeded, what {@code why} says of those that are not healthy
 */
public record ChangeResult(
        Ending ending, String reason, String message, List<InstallResult.Installed> operators, List<Explanation> why) {

    /** The reason when what the manager planned or installed is not what the preview showed. */
    public static final String CHANGED_SINCE_REVIEW = "ChangedSinceReview";

    static ChangeResult of(Kube kube, Key subscription, InstallResult result) {
        List<Explanation> why = result.ending() == Ending.Succeeded
                ? List.of()
                : result.operators().stream()
                        .flatMap(operator -> explain(kube, subscription.namespace(), operator.packageName()))
                        .filter(explanation -> !explanation.healthy())
                        .toList();
        return new ChangeResult(result.ending(), result.reason(), result.message(), result.operators(), why);
    }

    static ChangeResult without(Ending ending, String reason, String message) {
        return new ChangeResult(ending, reason, message, List.of(), List.of());
    }

    public boolean succeeded() {
        return ending == Ending.Succeeded;
    }

    private static Stream<Explanation> explain(Kube kube, String namespace, String packageName) {
        try {
            return new Why(kube).explain(namespace, packageName).stream();
        } catch (InputException | ApiException goneOrUnreachable) {
            return Stream.empty();
        }
    }
}
