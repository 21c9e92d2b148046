package dev.jolm.engine.group;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.rbac.CsvRoleWithBindings;
import dev.jolm.engine.rbac.ProvidedApiRoleRenderer;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.testkit.UpstreamClusterFixture;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What jolm derives for the operators that upstream OLM installed is what upstream derived. */
@Tag("reference")
class GroupsReferenceTest {
    private static final List<ClusterServiceVersion> OPERATORS = UpstreamClusterFixture.operators();

    @Test
    void promotedRbac() {
        List<ObjectNode> rendered = new ArrayList<>();
        for (ClusterServiceVersion csv : OPERATORS.stream()
                .filter(csv -> UpstreamClusterFixture.group(csv.namespace()).isGlobal())
                .toList()) {
            for (CsvRoleWithBindings grant : CsvRoleWithBindings.of(
                    csv,
                    UpstreamClusterFixture.all(BuiltInTypes.ROLE),
                    UpstreamClusterFixture.all(BuiltInTypes.ROLE_BINDING))) {
                rendered.addAll(grant.in(TargetNamespaceCalculator.ALL, RenderConfig.DEFAULT.existing()));
                assertThat(grant.in(TargetNamespaceCalculator.ALL, RenderConfig.DEFAULT.existing()))
                        .allMatch(object -> grant.wasPromotedTo(upstream(object)));
            }
        }

        assertThat(rendered)
                .hasSize(4)
                .allSatisfy(object -> assertSame(
                        object, "/metadata/labels", "/metadata/ownerReferences", "/rules", "/roleRef", "/subjects"));
    }

    @Test
    void rolesForEachApi() {
        List<ObjectNode> rendered = OPERATORS.stream()
                .flatMap(csv -> ProvidedApiRoleRenderer.apis(csv).stream())
                .flatMap(api -> ProvidedApiRoleRenderer.of(
                        api.stem(),
                        Map.of(
                                api,
                                UpstreamClusterFixture.find(api.definedBy().gvk(), ObjectKey.cluster(api.definition()))
                                        .orElseThrow()))
                        .stream())
                .toList();

        assertThat(names(rendered))
                .containsExactlyInAnyOrderElementsOf(clusterRoles(role -> role.labels().keySet().stream()
                        .anyMatch(label -> label.startsWith("olm.opgroup.permissions/"))));
        assertThat(rendered)
                .isNotEmpty()
                .allSatisfy(role -> assertSame(role, "/metadata/labels", "/metadata/ownerReferences/0/uid", "/rules"));
    }

    @Test
    void rolesForEachGroup() {
        List<ObjectNode> rendered = UpstreamClusterFixture.all(OperatorGroup.TYPE).stream()
                .flatMap(group ->
                        OperatorGroupRoleRenderer.of(OperatorGroup.of(group.json()), in(group.namespace())).stream())
                .toList();

        assertThat(names(rendered))
                .containsExactlyInAnyOrderElementsOf(
                        clusterRoles(role -> role.name().startsWith("olm.og.")));
        assertThat(rendered).isNotEmpty().allSatisfy(role -> assertSame(role, "/metadata/labels", "/aggregationRule"));
    }

    @Test
    void operatorConditionsAndTheirRbac() {
        assertThat(OPERATORS).hasSize(3).allSatisfy(csv -> {
            ObjectNode condition = OperatorConditionRenderer.condition(csv);
            assertSame(condition, "/metadata/labels", "/metadata/ownerReferences", "/spec");
            OperatorConditionRenderer.rbac(
                            OperatorCondition.of(upstream(condition).json()))
                    .forEach(object -> assertSame(
                            object,
                            "/metadata/labels",
                            "/metadata/ownerReferences",
                            "/rules",
                            "/roleRef",
                            "/subjects"));
        });
    }

    @Test
    void membershipAndProvidedApis() {
        assertThat(OPERATORS).hasSize(3).allSatisfy(csv -> {
            OperatorGroup group = UpstreamClusterFixture.group(csv.namespace());
            var unclaimed = new ProvidedApiClaims(
                    Fixtures.listing(group, ""),
                    in(csv.namespace()).stream()
                            .map(member -> new ProvidedApiClaims.Install(member, true, Fixtures.NOW))
                            .toList());

            assertThat(csv.annotations())
                    .containsAllEntriesOf(
                            ((OperatorGroupMembership.Member) OperatorGroupMembershipChecks.of(csv, List.of(group)))
                                    .annotations());
            assertThat(group.annotation(Labels.PROVIDED_APIS))
                    .contains(ProvidedApisAnnotation.format(unclaimed.claim(List.of())));
        });
    }

    @Test
    void fullCopies() {
        assertThat(in("operators")).hasSize(2).allSatisfy(csv -> {
            ObjectNode copy = CopiedCsvTemplate.of(csv, true).in("team");
            copy.withObject("/metadata/annotations").remove("jolm.dev/copied-metadata");
            assertSame(copy, "/metadata/labels", "/metadata/annotations", "/spec");
        });
    }

    private static void assertSame(ObjectNode rendered, String... pointers) {
        Resource theirs = upstream(rendered);
        for (String pointer : pointers) {
            assertThat(rendered.at(pointer))
                    .as("%s of %s", pointer, theirs.describe())
                    .isEqualTo(theirs.json().at(pointer));
        }
    }

    private static Resource upstream(ObjectNode rendered) {
        var ours = new KubeObject(rendered);
        return UpstreamClusterFixture.find(ours.gvk(), ours.key())
                .orElseThrow(() -> new AssertionError("upstream made no " + ours.describe()));
    }

    private static List<ClusterServiceVersion> in(String namespace) {
        return OPERATORS.stream()
                .filter(csv -> csv.namespace().equals(namespace))
                .toList();
    }

    private static List<String> names(List<ObjectNode> objects) {
        return objects.stream().map(object -> new KubeObject(object).name()).toList();
    }

    private static List<String> clusterRoles(Predicate<Resource> which) {
        return UpstreamClusterFixture.all(BuiltInTypes.CLUSTER_ROLE).stream()
                .filter(which)
                .map(Resource::name)
                .toList();
    }
}
