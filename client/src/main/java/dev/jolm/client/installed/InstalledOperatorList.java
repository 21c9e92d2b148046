package dev.jolm.client.installed;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * The installed operators that the caller can see.
 *
 * @param operators sorted by namespace and name
 * @param notes the permissions that the caller is missing
 */
public record InstalledOperatorList(
        @JsonInclude(JsonInclude.Include.ALWAYS) List<InstalledOperatorStatus> operators, List<String> notes) {
    /** The operators with a Subscription of this name or, if there are none, with a package or CSV of this name. */
    public List<InstalledOperatorStatus> named(String name) {
        List<InstalledOperatorStatus> exact =
                operators.stream().filter(one -> one.name().equals(name)).toList();
        return exact.isEmpty()
                ? operators.stream()
                        .filter(one ->
                                one.packageName().equals(name) || one.csv().equals(name))
                        .toList()
                : exact;
    }
}
