package dev.jolm.manager.webhook;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.install.Changes;
import dev.jolm.manager.install.Holdings;
import dev.jolm.manager.install.Release;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Health.Finding;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.group.GroupReason;
import dev.jolm.planner.webhook.Conversions;
import dev.jolm.planner.webhook.Server;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Sets and resets the conversion of CRDs. It patches, so that a plan which applies the CRD again leaves it be. */
public final class CrdConversions {
    /** Names the Service that jolm pointed the CRD at, which tells its work from a conversion that others set up. */
    private static final String WIRED_TO = Labels.JOLM_PREFIX + "conversion-service";

    private CrdConversions() {}

    /** Resets what a CSV that no longer runs has wired, unless another in its namespace converts the same CRD. */
    public static void release(Release release) {
        Set<String> stillConverted = release.lineage()
                .running()
                .filter(other -> !GroupReason.includes(other.status().reason())
                        || release.cluster().deployments.in(other.namespace()).stream()
                                .anyMatch(deployment -> !deployment.isDeleting() && Lineage.owns(other, deployment)))
                .flatMap(other -> Conversions.crds(other).stream())
                .collect(toSet());
        wired(release).stream()
                .filter(crd -> !stillConverted.contains(crd.name()))
                .forEach(crd -> reset(release, crd));
    }

    /** Resets what the CSV no longer converts. That cannot wait for the rollout, as the new pods may need to list the objects. */
    public static void resetDropped(Release release, Changes changes) {
        Set<String> converted = Conversions.crds(release.csv());
        for (KubeObject crd : wired(release)) {
            if (!converted.contains(crd.name())) {
                changes.add(
                        "reset the conversion of " + crd.describe(),
                        new Health(Finding.OUTDATED, "the CSV no longer converts " + crd.describe()),
                        () -> reset(release, crd));
            }
        }
    }

    /** Why one of the CSV's CRDs cannot have a conversion webhook. */
    public static Optional<String> obstacle(Release release) {
        return Conversions.crds(release.csv()).stream()
                .sorted()
                .flatMap(name -> release.cluster().crds.get(Key.cluster(name)).stream())
                .filter(crd -> crd.json().at("/spec/preserveUnknownFields").asBoolean())
                .map(crd -> crd.describe()
                        + " cannot have a conversion webhook; set its spec.preserveUnknownFields to false")
                .findFirst();
    }

    static void wire(Release release, Changes changes, KubeObject crd, ObjectNode conversion) {
        String service =
                Server.serviceOf(conversion.at("/webhook/clientConfig")).toString();
        boolean same = conversion.equals(crd.json().at("/spec/conversion"));
        if (same && crd.annotation(WIRED_TO).equals(Optional.of(service))) {
            return;
        }
        Finding finding = Holdings.converter(crd).isEmpty() ? Finding.WEBHOOK_MISSING : Finding.MISWIRED;
        changes.add(
                "set the conversion of " + crd.describe(),
                new Health(
                        same ? Finding.UNADOPTED : finding,
                        crd.describe() + " does not use the CSV's conversion webhook"),
                () -> {
                    ObjectNode patch = Json.object();
                    patch.withObject("/metadata/annotations").put(WIRED_TO, service);
                    patch.putObject("spec").set("conversion", conversion.deepCopy());
                    patch.withObject("/spec/conversion/webhook/clientConfig").putNull("url");
                    release.writer().patch(crd, patch);
                });
    }

    /** The CRDs that jolm or upstream has pointed at this release or an earlier one. */
    static List<KubeObject> wired(Release release) {
        Map<String, KubeObject> found = new TreeMap<>();
        for (ClusterServiceVersion csv : release.withEarlier()) {
            Set<String> converted = Conversions.crds(csv);
            Stream.concat(
                            csv.spec().deployments().stream()
                                    .flatMap(deployment -> release
                                            .holdings()
                                            .crdsConvertedBy(Server.service(csv.namespace(), deployment.name()))
                                            .stream()),
                            csv.spec().ownedCrds().stream()
                                    .flatMap(owned -> release.cluster().crds.get(Key.cluster(owned.name())).stream()))
                    .filter(crd -> Holdings.converter(crd)
                            .filter(service -> service.namespace().equals(csv.namespace())
                                    && (converted.contains(crd.name()) || isMarked(crd, service)))
                            .isPresent())
                    .filter(crd -> Holdings.shippedFields(crd)
                            .at("/f:spec/f:conversion/f:webhook")
                            .isMissingNode())
                    .forEach(crd -> found.put(crd.name(), crd));
        }
        return List.copyOf(found.values());
    }

    private static boolean isMarked(Resource crd, Key service) {
        return crd.annotation(WIRED_TO).equals(Optional.of(service.toString()));
    }

    private static void reset(Release release, KubeObject crd) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").putNull(WIRED_TO);
        patch.withObject("/spec/conversion").put("strategy", "None").putNull("webhook");
        release.writer().patch(crd, patch);
    }
}
