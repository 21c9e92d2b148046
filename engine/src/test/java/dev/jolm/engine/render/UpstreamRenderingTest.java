package dev.jolm.engine.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.testkit.UpstreamClusterFixture;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compares what jolm renders for three published operators with what upstream OLM made of them on a real API server. */
@Tag("reference")
class UpstreamRenderingTest {
    /** What the API server fills in. Upstream's object may have these where ours has nothing. */
    private static final Pattern DEFAULTED = Pattern.compile(
            ".*/(terminationMessagePath|terminationMessagePolicy|imagePullPolicy|restartPolicy|terminationGracePeriodSeconds|dnsPolicy|schedulerName|defaultMode"
                    + "|progressDeadlineSeconds|protocol|fieldRef/apiVersion|scheme|timeoutSeconds|periodSeconds|successThreshold|failureThreshold|scope|matchPolicy|reinvocationPolicy"
                    + "|clusterIPs?|ipFamil[a-zA-Z]+|sessionAffinity|internalTrafficPolicy)(/0)?|/spec/type");

    /** Set by the server, opaque, or the work of other reconcilers; and the owner labels that jolm adds in kube-system. */
    private static final Pattern NOT_COMPARED = Pattern.compile(
            "/status/.*|/metadata/(uid|resourceVersion|generation|generateName|creationTimestamp|managedFields/.*|annotations/jolm.dev/.*|labels/(operators.coreos.com/.*|olm.*-hash))|.*/caBundle");

    @Test
    void rendersTheSameObjectsUnderTheSameNames() {
        List<KubeObject> rendered = UpstreamClusterFixture.operators().stream()
                .flatMap(csv -> render(csv, true).stream())
                .toList();

        for (KubeObject ours : rendered) {
            Map<String, String> mine = leaves(ours);
            Map<String, String> theirs = leaves(UpstreamClusterFixture.find(ours.gvk(), ours.key())
                    .orElseThrow(() -> new AssertionError("upstream has no " + ours.describe())));
            theirs.keySet()
                    .removeIf(path ->
                            !mine.containsKey(path) && DEFAULTED.matcher(path).matches());
            mine.keySet()
                    .removeIf(path ->
                            ours.namespace().equals("kube-system") && path.startsWith("/metadata/labels/olm.owner"));
            assertThat(mine).as(ours.describe()).containsExactlyInAnyOrderEntriesOf(theirs);
        }
        for (ApiType type : List.of(
                BuiltInTypes.DEPLOYMENT,
                BuiltInTypes.SERVICE,
                BuiltInTypes.SECRET,
                BuiltInTypes.VALIDATING_WEBHOOKS,
                BuiltInTypes.MUTATING_WEBHOOKS)) {
            assertThat(rendered)
                    .filteredOn(ours -> type.matches(ours.gvk()))
                    .hasSameSizeAs(UpstreamClusterFixture.all(type))
                    .isNotEmpty();
        }
    }

    @Test
    void aFreshInstallDiffersOnlyInTheVolumesThatNothingMounts() {
        List<String> dropped = new ArrayList<>();
        for (ClusterServiceVersion csv : UpstreamClusterFixture.operators()) {
            ObjectNode fresh = (ObjectNode) render(csv, false).get(0).json().at("/spec/template/spec");
            ObjectNode adopted = (ObjectNode) render(csv, true).get(0).json().at("/spec/template/spec");
            Json.items(adopted.path("volumes"))
                    .filter(volume -> Json.items(fresh.path("volumes")).noneMatch(volume::equals))
                    .forEach(volume -> dropped.add(volume.path("name").asText()));
            assertThat(fresh.<JsonNode>without("volumes")).isEqualTo(adopted.without("volumes"));
            assertThat(adopted.findValues("volumeMounts").stream()
                            .flatMap(Json::items)
                            .map(mount -> mount.path("name").asText()))
                    .noneMatch(dropped::contains);
        }
        assertThat(dropped).contains("cert");
    }

    /** The Deployment first. Certificates and generated names are upstream's. */
    private static List<KubeObject> render(ClusterServiceVersion csv, boolean takingOver) {
        CsvSpec.Deployment entry = csv.spec().deployments().get(0);
        Resource live = UpstreamClusterFixture.find(
                        BuiltInTypes.DEPLOYMENT.gvk(), new ObjectKey(csv.namespace(), entry.name()))
                .orElseThrow();
        String caHash = live.text("/spec/template/metadata/annotations/olmcahash");
        JsonNode config = UpstreamClusterFixture.all(Subscription.TYPE).stream()
                .filter(subscription ->
                        subscription.text("/status/installedCSV").equals(csv.name()))
                .findFirst()
                .orElseThrow()
                .json()
                .at("/spec/config");
        var certificate = new RenderConfig.TlsData(Map.of("tls.crt", "", "tls.key", "", "olmCAKey", ""), "", caHash);
        RenderedBundle bundle = RenderedBundle.of(
                new BundleManifests(csv, List.of()),
                TargetNamespaceCalculator.forCsv(csv, UpstreamClusterFixture.group(csv.namespace())),
                new RenderConfig(
                        new DeploymentOverrides(config, Json.object()),
                        Map.of(entry.name(), certificate),
                        (kind, key) -> UpstreamClusterFixture.find(kind, key).filter(found -> takingOver),
                        Stream.of(BuiltInTypes.VALIDATING_WEBHOOKS, BuiltInTypes.MUTATING_WEBHOOKS)
                                .flatMap(type -> UpstreamClusterFixture.all(type).stream())
                                .toList()));
        List<ObjectNode> objects = new ArrayList<>(List.of(bundle.deployment(entry)));
        bundle.servers().forEach(server -> objects.addAll(server.all()));
        return objects.stream().map(KubeObject::new).toList();
    }

    private static Map<String, String> leaves(Resource object) {
        Map<String, String> leaves = new TreeMap<>();
        collect("", object.json(), leaves);
        leaves.keySet().removeIf(NOT_COMPARED.asMatchPredicate());
        return leaves;
    }

    private static void collect(String path, JsonNode node, Map<String, String> leaves) {
        if (node.isValueNode()) {
            leaves.put(path, node.asText());
        } else if (node.isArray()) {
            IntStream.range(0, node.size()).forEach(i -> collect(path + "/" + i, node.get(i), leaves));
        } else {
            node.forEachEntry((key, child) -> collect(path + "/" + key, child, leaves));
        }
    }
}
