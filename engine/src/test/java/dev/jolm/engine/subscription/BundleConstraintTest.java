package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Json;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BundleConstraintTest {
    private static final String G = "{gvk: {group: example.com, version: v1, kind: G}}";
    private static final String H = "{gvk: {group: example.com, version: v1, kind: H}}";

    private final Spec b1 = release("b1").provides("G");
    private final Spec c1 = release("c1").provides("H");
    private final Scene scene = new Scene().subscribe("a");

    private static String of(String kind, String... parts) {
        return "{" + kind + ": {constraints: [" + String.join(", ", parts) + "]}}";
    }

    private static Spec withRule(String rule) {
        return release("a1")
                .with(new BundleProperty(BundleProperty.CONSTRAINT, Json.tree(Map.of("cel", Map.of("rule", rule)))));
    }

    @Test
    void allIsMetByOneBundle() {
        Spec a1 = release("a1").constraint(of("all", G, H));
        assertThat(scene.offer(a1, b1, c1).unsatisfiable("a"))
                .contains(
                        "a1 requires an operator with all of (API G.v1.example.com, API H.v1.example.com), which no catalog provides.");
        assertThat(scene.offer(a1, b1, c1, release("d1").provides("G").provides("H"))
                        .installs("a"))
                .containsExactly("d1", "a1");
        assertThat(scene.offer(release("a1").constraint(G).constraint(H), b1, c1)
                        .installs("a"))
                .containsExactly("b1", "c1", "a1");
    }

    @Test
    void anyTakesOneAndWithNoPartsCannotBeMet() {
        assertThat(scene.offer(release("a1").constraint(of("any", H, G)), b1, c1)
                        .installs("a"))
                .containsExactly("b1", "a1");
        assertThat(scene.offer(release("a1").constraint(of("any")), b1).unsatisfiable("a"))
                .contains("one of ()");
        assertThat(scene.offer(release("a1").constraint(of("all")), b1).installs("a"))
                .containsExactly("a1");
    }

    @Test
    void notInsideAllNarrowsTheProviders() {
        String inB = "{package: {packageName: b, versionRange: '>=1.0.0'}}";
        scene.offer(
                release("a1").constraint(of("all", inB, of("not", H))),
                b1,
                release("b2").replaces("b1").provides("H"));
        assertThat(scene.installs("a")).containsExactly("b1", "a1");
    }

    @Test
    void aTopLevelNotForbids() {
        Spec a1 = release("a1").constraint(of("not", G));
        assertThat(scene.offer(a1, b1, c1).installs("a")).containsExactly("a1");
        assertThat(scene.running(b1).unsatisfiable("a"))
                .contains("a1 cannot be installed together with API G.v1.example.com", "b1");
        assertThat(new Scene().offer(a1, b1).running(a1).subscribe("b").unsatisfiable("b"))
                .contains("The installed a1 cannot be installed together with");
    }

    @Test
    void labelsAreRequiredLikeApis() {
        scene.offer(
                release("a1").with(BundleProperty.LABEL_REQUIRED, "{label: fast}"),
                b1,
                c1.with(BundleProperty.LABEL, "{label: fast}"));
        assertThat(scene.installs("a")).containsExactly("c1", "a1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "properties.exists(p, p.type == 'olm.package' && p.value.packageName == 'c' && semver_compare(p.value.version, 'v1') >= 0)",
                "properties.exists(p, p.type == 'grade' && p.value.level > 2.5 && p.value.ok && p.value.note == null)",
                "properties.exists(p, p.value.level == 3.0 && 'x' in p.value.tags)",
                "properties.filter(p, p.type.matches('^gr')).size() == 1"
            })
    void celSeesTheProperties(String rule) {
        scene.offer(withRule(rule), b1, c1.with("grade", "{level: 3, ok: true, note: null, tags: [x]}"));
        assertThat(scene.installs("a")).containsExactly("c1", "a1");
    }

    @Test
    void aCelErrorIsNoMatch() {
        scene.offer(withRule("semver_compare(properties[0].value.packageName, '1') == 0"), b1);
        assertThat(scene.unsatisfiable("a")).contains("which no catalog provides");
    }

    @Test
    void aRuleThatCostsTooMuchIsRefused() {
        String loops = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(9) + "x >= 0" + ")".repeat(9);
        assertThat(scene.offer(withRule(loops), b1).prevented("a").message())
                .contains("a1 is invalid", "is too expensive");
        String doubling = "['" + "x".repeat(64) + "']" + ".map(s, s + s + s + s)".repeat(20) + ".size() == 0";
        assertThat(scene.offer(withRule(doubling), b1).prevented("a").message()).contains("is too expensive");
    }

    @Test
    void theAuthorsWordsAreShownForEveryKindOfConstraint() {
        scene.offer(
                release("a1")
                        .constraint(
                                "{failureMessage: Needs a mesh, all: {constraints: [{failureMessage: \"Get \\e[1mG\", gvk: {kind: G}}]}}"));
        assertThat(scene.unsatisfiable("a")).contains("Its author says: Needs a mesh.", "Get \\u001b[1mG.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {failureMessage: only}                            | needs one of gvk, package, all, any, not, cel
            {gvks: {}}                                        | field "gvks" is unknown
            {package: {packageName: b, versionRange: latest}} | "latest" is not a version range
            {all: {constraints: {}}}                          | "constraints" must be a list
            {cel: {rule: '1 + 1'}}                            | does not compile to a boolean
            {cel: {rule: 'nonsense('}}                        | does not compile to a boolean
            [1]                                               | expected an object
            """)
    void aMalformedConstraintCostsOnlyItsBundle(String constraint, String complaint) {
        scene.offer(release("a1").constraint(constraint), b1).subscribe("b");
        assertThat(scene.prevented("a").message()).contains("a1 is invalid: property olm.constraint", complaint);
        assertThat(scene.installs("b")).containsExactly("b1");

        scene.offer(release("a1"), release("a2").replaces("a1").constraint(constraint));
        assertThat(scene.installs("a")).containsExactly("a1");
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.InvalidRelease)).contains(complaint);
    }

    @Test
    void anOversizedConstraintIsRefused() {
        assertThat(scene.offer(withRule("x".repeat(140_000))).prevented("a").message())
                .contains("the limit is 131072");
    }
}
