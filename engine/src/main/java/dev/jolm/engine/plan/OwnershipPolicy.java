package dev.jolm.engine.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.render.BundleObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Decides what an install may do to an existing object. CRDs have their own policy. */
public final class OwnershipPolicy {
    private static final Set<String> NOT_CONTENT = Set.of("apiVersion", "kind", "metadata");

    /** An action or a conflict. */
    public sealed interface Verdict {}

    /** The outcomes without a conflict. */
    public enum Action implements Verdict {
        /** Apply the bundle's content. */
        WRITE,
        /** Become one of its users, without changing its content. */
        JOIN,
        /** Use it without changing it: it belongs to someone else and has the same content. */
        LEAVE
    }

    public record Conflict(InstallPlanProblem finding) implements Verdict {}

    private final BundleObject bundleObject;
    private final OwningRelease install;
    private final Resource live;
    private final List<OwningRelease> users;
    private final List<OwningRelease> others;
    private final Supplier<Resource> whole;

    /**
     * @param live at least the object's metadata
     * @param users the other installs that use it
     * @param whole fetches the full object, which is rarely needed
     */
    public OwnershipPolicy(
            BundleObject bundleObject,
            OwningRelease install,
            Resource live,
            List<OwningRelease> users,
            Supplier<Resource> whole) {
        this.bundleObject = bundleObject;
        this.install = install;
        this.live = live;
        this.users = users;
        this.others = users.stream().filter(user -> !install.supersedes(user)).toList();
        this.whole = whole;
    }

    /** The decision when an InstallPlan runs. */
    public Verdict onInstall() {
        if (others.isEmpty()) {
            if (bundleObject.generated()
                    || bundleObject.bundleKind().holdsData()
                    || SharedOwnershipMetadata.isManaged(live)) {
                return Action.WRITE;
            }
            return isEqual()
                    ? Action.LEAVE
                    : conflict(
                            "already exists with different content and was not installed by an operator; delete or rename it if it is not needed");
        }
        if (others.stream().allMatch(install::samePackage)) {
            boolean outranked = others.stream()
                    .anyMatch(other -> other.version().compareTo(install.version()) > 0
                            || (other.version().compareTo(install.version()) == 0 && isWriter(other)));
            return outranked ? Action.JOIN : Action.WRITE;
        }
        if (isEqual()) {
            return others.stream().anyMatch(this::isWriter) ? Action.JOIN : Action.WRITE;
        }
        return bundleObject.bundleKind().holdsData()
                ? Action.WRITE
                : conflict("has different content for "
                        + UntrustedTextFormatter.list(
                                others.stream().map(OwningRelease::csv).toList(), 3)
                        + "; the two cannot be installed together until one of their authors renames it");
    }

    /** The decision when repairing drift in an installed operator's objects. */
    public Verdict onDriftRepair() {
        if (bundleObject.bundleKind().holdsData() || users.stream().anyMatch(this::isWriter)) {
            return Action.JOIN;
        }
        return isWriter(install) ? Action.WRITE : onInstall();
    }

    private boolean isWriter(OwningRelease user) {
        return SharedOwnershipMetadata.writer(live).equals(Optional.of(user.csv()));
    }

    /** Labels and annotations are ignored, because they differ between bundles that ship the same role. */
    private boolean isEqual() {
        JsonNode existing = whole.get().json();
        return bundleObject
                .json()
                .propertyStream()
                .allMatch(field -> NOT_CONTENT.contains(field.getKey())
                        || isSubsetOf(field.getValue(), existing.path(field.getKey())));
    }

    /** The live value may have defaults added and empty values omitted. */
    public static boolean isSubsetOf(JsonNode wanted, JsonNode existing) {
        if (wanted.isObject()) {
            return wanted.propertyStream()
                    .allMatch(field -> isSubsetOf(field.getValue(), existing.path(field.getKey())));
        }
        if (wanted.isArray()) {
            return wanted.size() == existing.size()
                    && IntStream.range(0, wanted.size()).allMatch(i -> isSubsetOf(wanted.get(i), existing.path(i)));
        }
        return wanted.asText().equals(existing.asText(wanted.isBoolean() ? "false" : ""));
    }

    private Verdict conflict(String problem) {
        return new Conflict(InstallPlanProblem.about(
                InstallPlanProblem.Reason.ObjectConflict,
                bundleObject.kind() + " ",
                bundleObject.key().toString(),
                ", which " + install.csv().name() + " ships, " + problem));
    }
}
