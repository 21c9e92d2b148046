package dev.jolm.console.page;

import java.util.List;

/**
 * The namespace that a list is filtered by.
 *
 * @param namespace empty for all namespaces
 * @param choices autocomplete suggestions
 */
public record NamespaceFilter(String namespace, List<String> choices) {
    public ConsoleLink narrow(ConsoleLink link) {
        return link.with("namespace", namespace);
    }
}
