package dev.jolm.console.page;

import dev.jolm.api.v0.Subscription;
import dev.jolm.client.AccessReviewer;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.kube.KubeClient;
import java.util.List;

/**
 * Decides which namespace a list shows. For a user who can see only single namespaces, the last one chosen stays chosen
 * on every page. A console has one user.
 */
public final class NamespaceChoice {
    private final AccessReviewer access;
    private final boolean confined;
    private volatile String last;

    public NamespaceChoice(KubeClient kube) {
        access = new AccessReviewer(kube);
        confined = !access.isAllowed("list", Subscription.TYPE, "");
        last = confined ? kube.defaultNamespace() : "";
    }

    /** Empty for a user who can see all namespaces. */
    public String last() {
        return last;
    }

    /** Empty for all namespaces. */
    public String of(ConsoleRequest request) {
        if (!request.query().has("namespace")) {
            return last;
        }
        String asked = request.query().get("namespace");
        if (confined) {
            last = asked;
        }
        return asked;
    }

    /** A fragment request does not reload the suggestions. */
    public NamespaceFilter filter(ConsoleRequest request) {
        return new NamespaceFilter(of(request), request.wantsFragment() ? List.of() : access.namespaces());
    }
}
