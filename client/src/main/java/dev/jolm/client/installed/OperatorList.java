package dev.jolm.client.installed;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * What is installed, as far as the caller may see.
 *
 * @param operators by namespace and name
 * @param notes what the caller may not see
 */
public record OperatorList(
        @JsonInclude(JsonInclude.Include.ALWAYS) List<OperatorState> operators, List<String> notes) {
    /** Those with a Subscription of this name or, failing that, with such a package or CSV. */
    public List<OperatorState> named(String name) {
        List<OperatorState> exact =
                operators.stream().filter(one -> one.name().equals(name)).toList();
        return exact.isEmpty()
                ? operators.stream()
                        .filter(one ->
                                one.packageName().equals(name) || one.csv().equals(name))
                        .toList()
                : exact;
    }
}
