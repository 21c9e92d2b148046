package dev.jolm.client.uninstall;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.jolm.api.ApiType;
import dev.jolm.api.Resource;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * An object that is deleted or kept.
 *
 * @param remark why it is kept, or a note about its deletion
 * @param removedBy the option that would delete a kept object
 */
public record UninstallPlanEntry(
        @JsonIgnore ApiType type,
        @JsonIgnore Resource object,
        @JsonIgnore String remark,
        @JsonIgnore Optional<RemovalOption> removedBy) {
    public enum RemovalOption {
        DELETE_OPERANDS,
        DELETE_CRDS,
        PRUNE;

        String flag() {
            return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    UninstallPlanEntry(ApiType type, Resource object, String remark) {
        this(type, object, remark, Optional.empty());
    }

    static UninstallPlanEntry of(ApiType type, Resource object) {
        return new UninstallPlanEntry(type, object, "");
    }

    UninstallPlanEntry keptWithout(RemovalOption option, String why) {
        return new UninstallPlanEntry(type, object, why, Optional.of(option));
    }

    @JsonProperty
    public String note() {
        return noteWith(RemovalOption::flag);
    }

    /** The remark, followed by the option that deletes the object, as the caller names that option. */
    public String noteWith(Function<RemovalOption, String> optionName) {
        return removedBy
                .map(option -> (remark.isEmpty() ? "" : remark + "; ") + optionName.apply(option) + " removes it")
                .orElse(remark);
    }

    @JsonProperty
    public String kind() {
        return type.kind();
    }

    @JsonProperty
    public String namespace() {
        return object.namespace();
    }

    @JsonProperty
    public String name() {
        return object.name();
    }

    public String describe() {
        return kind() + " " + object.key();
    }
}
