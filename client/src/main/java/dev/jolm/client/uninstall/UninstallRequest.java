package dev.jolm.client.uninstall;

import java.util.List;

/**
 * What a person asks to have uninstalled.
 *
 * @param names Subscriptions, packages or CSVs; several for operators that need each other
 * @param deleteCrds implies {@code deleteOperands}
 * @param prune also remove the dependencies that nothing needs any more
 */
public record UninstallRequest(
        String namespace, List<String> names, boolean deleteOperands, boolean deleteCrds, boolean prune) {
    public UninstallRequest {
        deleteOperands |= deleteCrds;
    }
}
