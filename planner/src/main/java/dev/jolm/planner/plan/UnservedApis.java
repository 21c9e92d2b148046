package dev.jolm.planner.plan;

import dev.jolm.model.Gvk;
import dev.jolm.model.RemovedApi;
import dev.jolm.model.Resource;
import dev.jolm.planner.render.BundleObject;

/** Explains why an object's API is not served, and the way out. */
public final class UnservedApis {
    private UnservedApis() {}

    public static Finding of(BundleObject bundleObject, String release) {
        return of(bundleObject, bundleObject.file(), release);
    }

    static Finding of(Resource object, String file, String release) {
        String apiVersion = object.gvk().apiVersion();
        String remedy = RemovedApi.of(object.gvk())
                .map(removed -> "Kubernetes " + removed.release() + " removed " + apiVersion
                        + ", so choose a release that uses " + removed.successor() + ", or have this one converted: "
                        + RemovedApi.WAY_OUT)
                .orElse("install the CRD that provides it");
        return Finding.about(
                        Finding.Reason.ApiNotServed,
                        "api-server resource not found installing " + object.kind() + " ",
                        object.name() + (file.isEmpty() ? "" : " (file " + file + ")"),
                        " of " + release + ": GroupVersionKind " + apiVersion + ", Kind=" + object.kind()
                                + " not found on the cluster; " + remedy)
                .awaiting(Finding.Awaited.apiGroup(object.gvk().group()));
    }

    public static Finding ofNativeApi(Gvk api, String release) {
        return Finding.about(
                        Finding.Reason.ApiNotServed,
                        release + " lists ",
                        api.toString(),
                        " in spec.nativeAPIs, and this cluster does not serve it; install what provides it, or choose another release")
                .awaiting(Finding.Awaited.apiGroup(api.group()));
    }
}
