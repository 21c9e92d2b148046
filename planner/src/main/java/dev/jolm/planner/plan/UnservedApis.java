package dev.jolm.planner.plan;

import dev.jolm.model.Gvk;
import java.util.Map;

/** Explains why an object's API is not served, and the way out. */
public final class UnservedApis {
    private static final Map<String, String> REMOVED_IN = Map.of(
            "apiextensions.k8s.io/v1beta1", "1.22",
            "rbac.authorization.k8s.io/v1alpha1", "1.22",
            "rbac.authorization.k8s.io/v1beta1", "1.22",
            "scheduling.k8s.io/v1alpha1", "1.22",
            "scheduling.k8s.io/v1beta1", "1.22",
            "policy/v1beta1", "1.25");

    private UnservedApis() {}

    public static Finding of(Part part, String release) {
        String apiVersion = part.gvk().apiVersion();
        String removedIn = REMOVED_IN.get(apiVersion);
        String remedy = removedIn == null ? "install the CRD that provides it" : "Kubernetes " + removedIn + " removed " + apiVersion + ", so choose a release that uses " + part.bundleKind().type().gvk().apiVersion();
        return new Finding(Finding.Reason.ApiNotServed, "api-server resource not found installing " + part.kind() + " " + part.name() + " of " + release + ": GroupVersionKind " + apiVersion + ", Kind=" + part.kind() + " not found on the cluster; " + remedy);
    }

    public static Finding ofNativeApi(Gvk api, String release) {
        return new Finding(Finding.Reason.ApiNotServed, release + " lists " + api + " in spec.nativeAPIs, and this cluster does not serve it; install what provides it, or choose another release");
    }
}
