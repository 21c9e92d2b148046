package dev.jolm.console.page;

import dev.jolm.client.AccessReviewer;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.kube.KubeClient;
import java.util.List;

/**
 * The namespace that a list is filtered by.
 *
 * @param namespace empty for all namespaces
 * @param choices autocomplete suggestions
 */
public record NamespaceFilter(String namespace, List<String> choices) {
    /** A fragment request does not reload the suggestions. */
    public static NamespaceFilter of(ConsoleRequest request, KubeClient kube) {
        return new NamespaceFilter(
                request.query().get("namespace"),
                request.wantsFragment() ? List.of() : new AccessReviewer(kube).namespaces());
    }

    public ConsoleLink narrow(ConsoleLink link) {
        return link.with("namespace", namespace);
    }
}
