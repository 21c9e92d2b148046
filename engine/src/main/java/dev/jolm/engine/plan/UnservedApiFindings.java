package dev.jolm.engine.plan;

import dev.jolm.api.Gvk;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Resource;
import dev.jolm.engine.render.BundleObject;

/** Explains why an object's API is not served, and how to fix it. */
public final class UnservedApiFindings {
    private UnservedApiFindings() {}

    public static PlanFinding of(BundleObject bundleObject, String release) {
        return of(bundleObject, bundleObject.file(), release);
    }

    static PlanFinding of(Resource object, String file, String release) {
        String apiVersion = object.gvk().apiVersion();
        String remedy = RemovedApi.of(object.gvk())
                .map(removed -> "Kubernetes " + removed.release() + " removed " + apiVersion
                        + ", so choose a release that uses " + removed.successor() + ", or convert this one: "
                        + RemovedApi.HOW_TO_CONVERT)
                .orElse("install the CRD that provides it");
        return PlanFinding.about(
                        PlanFinding.Reason.ApiNotServed,
                        "api-server resource not found installing " + object.kind() + " ",
                        object.name() + (file.isEmpty() ? "" : " (file " + file + ")"),
                        " of " + release + ": GroupVersionKind " + apiVersion + ", Kind=" + object.kind()
                                + " not found on the cluster; " + remedy)
                .awaiting(PlanFinding.Awaited.apiGroup(object.gvk().group()));
    }

    public static PlanFinding ofNativeApi(Gvk api, String release) {
        return PlanFinding.about(
                        PlanFinding.Reason.ApiNotServed,
                        release + " lists ",
                        api.toString(),
                        " in spec.nativeAPIs, but this cluster does not serve it; install the component that provides it, or choose another release")
                .awaiting(PlanFinding.Awaited.apiGroup(api.group()));
    }
}
