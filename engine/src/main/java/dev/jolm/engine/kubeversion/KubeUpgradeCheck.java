package dev.jolm.engine.kubeversion;

import dev.jolm.api.Gvk;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.BundleProperty;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds what would keep a release from running on another version of Kubernetes.
 *
 * @param requests the deprecated APIs that are in use in the cluster, by any client
 */
public record KubeUpgradeCheck(Version target, List<DeprecatedApiRequest> requests) {
    /** Why a release may not run. */
    public enum Reason {
        RemovedApi,
        MaxKubeVersion,
        MinKubeVersion,
        /** Only a hint, because the API server does not say which client made the request. */
        DeprecatedApiRequested
    }

    /** One problem of one release. */
    public record Finding(Reason reason, boolean blocks, String message) {}

    public List<Finding> of(ClusterServiceVersion csv, List<BundleProperty> properties) {
        List<Finding> findings = new ArrayList<>();
        for (Gvk api : csv.spec().nativeAPIs()) {
            RemovedApi.releaseWithout(api)
                    .filter(this::isReached)
                    .ifPresent(release -> findings.add(new Finding(
                            Reason.RemovedApi,
                            true,
                            "it requires " + api + ", which Kubernetes " + minor(release) + " removes")));
        }
        DeclaredKubeVersionLimit.of(csv, properties).stream()
                .filter(limit -> limit.isExceededBy(target))
                .forEach(limit -> findings.add(new Finding(
                        Reason.MaxKubeVersion,
                        true,
                        "it supports Kubernetes only up to " + minor(limit.maximum()) + " (" + limit.source() + ")")));
        Version.tolerant(csv.spec().minKubeVersion())
                .filter(least -> !isReached(least))
                .ifPresent(least -> findings.add(
                        new Finding(Reason.MinKubeVersion, true, "it needs Kubernetes " + minor(least) + " or later")));
        removedRequests().stream()
                .filter(request -> asksFor(csv.spec(), request))
                .forEach(request -> findings.add(new Finding(
                        Reason.DeprecatedApiRequested,
                        false,
                        "it may be the client that requests " + request.describe() + ", which Kubernetes "
                                + minor(request.removedIn()) + " removes")));
        return findings;
    }

    /** The requests that the target version no longer serves. */
    public List<DeprecatedApiRequest> removedRequests() {
        return requests.stream()
                .filter(request -> isReached(request.removedIn()))
                .toList();
    }

    private static boolean asksFor(CsvSpec spec, DeprecatedApiRequest request) {
        return Stream.concat(spec.permissions().stream(), spec.clusterPermissions().stream())
                .flatMap(permission -> permission.rules().stream())
                .anyMatch(rule -> !Collections.disjoint(rule.apiGroups(), List.of("*", request.group()))
                        && !Collections.disjoint(rule.resources(), List.of("*", request.resource())));
    }

    private boolean isReached(Version release) {
        return Version.parseTolerant(minor(target)).compareTo(Version.parseTolerant(minor(release))) >= 0;
    }

    /** For example {@code 1.34}. */
    public static String minor(Version version) {
        return version.major() + "." + version.minor();
    }
}
