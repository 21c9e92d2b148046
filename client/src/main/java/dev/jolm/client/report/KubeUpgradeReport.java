package dev.jolm.client.report;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Version;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.kubeversion.DeclaredKubeVersionLimit;
import dev.jolm.engine.kubeversion.DeprecatedApiRequest;
import dev.jolm.engine.kubeversion.KubeUpgradeCheck;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;

/**
 * Which installed operators stand in the way of a Kubernetes version.
 *
 * @param checked how many operators were checked
 * @param operators those with a finding
 * @param notes what could not be checked
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record KubeUpgradeReport(
        String kubeVersion, boolean blocked, int checked, List<Affected> operators, List<String> notes) {

    /** A release with findings. During an upgrade, an operator has two releases. */
    public record Affected(
            String namespace, String name, String csv, String version, List<KubeUpgradeCheck.Finding> findings) {
        public boolean blocks() {
            return findings.stream().anyMatch(KubeUpgradeCheck.Finding::blocks);
        }
    }

    /**
     * Fails if the operators cannot be listed, so that "nothing blocks" is never said of operators that were not seen.
     *
     * @param namespace empty for all
     */
    public static KubeUpgradeReport read(KubeClient kube, String namespace, Version target) {
        List<InstalledOperator> installed = InstalledOperator.all(kube, namespace).stream()
                .filter(operator -> !operator.csvs().isEmpty())
                .sorted(comparing(InstalledOperator::key))
                .toList();
        List<String> notes = new ArrayList<>();
        var check = new KubeUpgradeCheck(target, deprecatedRequests(kube, notes));
        List<Affected> affected = installed.stream()
                .flatMap(operator -> operator.csvs().stream()
                        .map(csv -> new Affected(
                                operator.namespace(),
                                operator.name(),
                                csv.name(),
                                csv.spec().version(),
                                check.of(csv, InstalledOperator.properties(csv)))))
                .filter(operator -> !operator.findings.isEmpty())
                .toList();
        check.removedRequests()
                .forEach(request -> notes.add("a client has requested " + request.describe() + ", which Kubernetes "
                        + KubeUpgradeCheck.minor(request.removedIn())
                        + " removes; to find it, search the audit log for the annotation k8s.io/deprecated"));
        if (new DeclaredKubeVersionLimit(RemovedApi.KNOWN_THROUGH, "").isExceededBy(target)) {
            notes.add("this jolm knows which APIs were removed up to Kubernetes "
                    + KubeUpgradeCheck.minor(RemovedApi.KNOWN_THROUGH) + "; also read the later release notes");
        }
        return new KubeUpgradeReport(
                KubeUpgradeCheck.minor(target),
                affected.stream().anyMatch(Affected::blocks),
                installed.size(),
                affected,
                notes);
    }

    private static List<DeprecatedApiRequest> deprecatedRequests(KubeClient kube, List<String> notes) {
        try {
            return DeprecatedApiRequest.in(kube.metrics());
        } catch (ApiException e) {
            notes.add(
                    "requests for deprecated APIs were not checked, because the API server's /metrics could not be read: "
                            + e.getMessage());
            return List.of();
        }
    }
}
