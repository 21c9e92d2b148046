package dev.jolm.manager.crd;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Text;
import dev.jolm.planner.crd.Crd;
import dev.jolm.planner.crd.StoredObjects;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a CRD's objects from the API server, a page at a time. */
record CustomResources(Kube kube, Crd crd) implements StoredObjects {
    private static final int MAX_ERROR_LENGTH = 500;

    @Override
    public Optional<String> forEach(String version, Consumer<KubeObject> action) {
        if (!crd.isTrue("Established") && !crd.isTrue("NamesAccepted")) {
            return Optional.empty();
        }
        try {
            kube.forEach(crd.type(version), Selection.ALL, action);
            return Optional.empty();
        } catch (ApiException e) {
            // A version that was just added is not found for a moment. Only a webhook makes a list fail for long.
            if (e.code() == 0 || e.isNotFound() || (e.isTransient() && !crd.hasWebhook())) {
                throw e;
            }
            return Optional.of(describe(e));
        }
    }

    static String describe(ApiException error) {
        return Text.shorten(Text.oneLine(error.getMessage()), MAX_ERROR_LENGTH);
    }
}
