package dev.jolm.engine.plan;

import dev.jolm.api.Gvk;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Resource;
import dev.jolm.engine.render.BundleObject;

/** Explains why an object's API is not served, and how to fix it. */
public final class UnservedApiDiagnostics {
    private UnservedApiDiagnostics() {}

    public static InstallPlanProblem of(BundleObject bundleObject, String release) {
        return of(bundleObject, bundleObject.file(), release);
    }

    static InstallPlanProblem of(Resource object, String file, String release) {
        String apiVersion = object.gvk().apiVersion();
        String remedy = RemovedApi.of(object.gvk())
                .map(removed -> "Kubernetes " + removed.release() + " removed " + apiVersion
                        + ", so choose a release that uses " + removed.successor() + ", or convert this one: "
                        + RemovedApi.HOW_TO_CONVERT)
                .orElse("install the CRD that provides it");
        return InstallPlanProblem.about(
                        InstallPlanProblem.Reason.ApiNotServed,
                        "api-server resource not found installing " + object.kind() + " ",
                        object.name() + (file.isEmpty() ? "" : " (file " + file + ")"),
                        " of " + release + ": GroupVersionKind " + apiVersion + ", Kind=" + object.kind()
                                + " not found on the cluster; " + remedy)
                .awaiting(InstallPlanProblem.Awaited.apiGroup(object.gvk().group()));
    }

    public static InstallPlanProblem ofNativeApi(Gvk api, String release) {
        return InstallPlanProblem.about(
                        InstallPlanProblem.Reason.ApiNotServed,
                        release + " lists ",
                        api.toString(),
                        " in spec.nativeAPIs, but this cluster does not serve it; install the component that provides it, or choose another release")
                .awaiting(InstallPlanProblem.Awaited.apiGroup(api.group()));
    }
}
