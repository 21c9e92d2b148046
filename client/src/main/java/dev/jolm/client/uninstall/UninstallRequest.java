package dev.jolm.client.uninstall;

import java.util.List;

/**
 * A request to uninstall operators.
 *
 * @param names Subscriptions, packages or CSVs; several for operators that depend on each other
 * @param deleteCrds implies {@code deleteOperands}
 * @param prune also remove dependencies that are no longer needed
 */
public record UninstallRequest(
        String namespace, List<String> names, boolean deleteOperands, boolean deleteCrds, boolean prune) {
    public UninstallRequest {
        deleteOperands |= deleteCrds;
    }
}
