package dev.jolm.client.installed;

import dev.jolm.api.ApiType;
import dev.jolm.api.Gvk;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * An API that a release owns.
 *
 * @param type empty while the cluster does not serve it
 */
public record OwnedApiDescription(Gvk gvk, String description, Optional<ApiType> type) {
    /** One per kind, in the first of its versions that is served. */
    public static List<OwnedApiDescription> of(KubeClient kube, ClusterServiceVersion csv) {
        Map<String, List<ApiType>> served = new HashMap<>();
        BiFunction<Gvk, String, OwnedApiDescription> find = (gvk, description) -> new OwnedApiDescription(
                gvk,
                description,
                served.computeIfAbsent(gvk.apiVersion(), apiVersion -> discover(kube, apiVersion)).stream()
                        .filter(type -> type.gvk().equals(gvk))
                        .findFirst());
        Map<String, OwnedApiDescription> byKind = new TreeMap<>();
        Stream.concat(
                        csv.spec().ownedCrds().stream().map(crd -> find.apply(crd.gvk(), crd.description())),
                        csv.spec().ownedApiServices().stream().map(api -> find.apply(api.gvk(), api.description())))
                .forEach(api -> byKind.merge(api.name(), api, (first, next) -> first.type.isPresent() ? first : next));
        return List.copyOf(byKind.values());
    }

    /** For example {@code Guestbook.example.com}. */
    public String name() {
        return gvk.kind() + "." + gvk.group();
    }

    /** An aggregated API whose server is down returns 503. */
    private static List<ApiType> discover(KubeClient kube, String apiVersion) {
        try {
            return kube.discover(apiVersion);
        } catch (ApiException e) {
            if (e.code() == 503 || e.isInvalid()) {
                return List.of();
            }
            throw e;
        }
    }
}
