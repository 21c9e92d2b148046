package dev.jolm.console.page;

import dev.jolm.client.AccessReviewer;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.kube.KubeClient;
import java.util.List;

/**
 * The namespace to which a list is narrowed.
 *
 * @param namespace empty for all
 * @param choices those to suggest
 */
public record NamespaceFilter(String namespace, List<String> choices) {
    /** A fragment leaves the choices on the page as they are. */
    public static NamespaceFilter of(ConsoleRequest request, KubeClient kube) {
        return new NamespaceFilter(
                request.query().get("namespace"),
                request.wantsFragment() ? List.of() : new AccessReviewer(kube).namespaces());
    }

    public ConsoleLink narrow(ConsoleLink link) {
        return link.with("namespace", namespace);
    }
}
