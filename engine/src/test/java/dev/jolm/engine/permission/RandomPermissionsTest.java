package dev.jolm.engine.permission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.CsvSpec.PolicyRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares with the answers to single requests, in a world where "other" stands for all that no rule names. */
class RandomPermissionsTest {
    private static final List<String> VERBS = List.of("get", "create", "*");
    private static final List<String> GROUPS = List.of("a", "b", "*");
    private static final List<String> RESOURCES = List.of("x", "y", "x/sub", "*/sub", "*");
    private static final List<String> NAMES = List.of("m", "n");

    private record Request(String verb, String group, String resource, String name) {
        boolean isAllowedBy(List<PolicyRule> rules) {
            return rules.stream()
                    .anyMatch(
                            rule -> (rule.verbs().contains(verb) || rule.verbs().contains("*"))
                                    && (rule.apiGroups().contains(group)
                                            || rule.apiGroups().contains("*"))
                                    && Stream.of(resource, "*", resource.replaceFirst(".*/", "*/"))
                                            .anyMatch(rule.resources()::contains)
                                    && (rule.resourceNames().isEmpty()
                                            || rule.resourceNames().contains(name)));
        }
    }

    @Test
    void theGainIsEmptyExactlyWhenNoNewRequestIsAllowedAndAccountsForEachThatIs() {
        int widened = 0;
        for (int seed = 0; seed < 500; seed++) {
            var random = new Random(seed);
            List<PolicyRule> before = rules(random, 6);
            List<PolicyRule> after = rules(random, 2);

            List<PolicyRule> gained = Releases.clusterWide(after).minus(Releases.clusterWide(before)).stream()
                    .flatMap(RandomPermissionsTest::asRules)
                    .toList();

            List<Request> added = requests()
                    .filter(one -> one.isAllowedBy(after) && !one.isAllowedBy(before))
                    .toList();
            assertThat(gained.isEmpty()).as("seed %d", seed).isEqualTo(added.isEmpty());
            assertThat(added).as("seed %d", seed).allMatch(one -> one.isAllowedBy(gained));
            assertThat(requests().filter(one -> one.isAllowedBy(gained)))
                    .as("seed %d", seed)
                    .allMatch(one -> one.isAllowedBy(after));
            widened += added.isEmpty() ? 0 : 1;
        }
        assertThat(widened).isBetween(50, 450);
    }

    @Test
    void splittingReorderingAndRenamingChangeNothing() {
        for (int seed = 0; seed < 200; seed++) {
            var random = new Random(seed);
            List<PolicyRule> whole = rules(random, 5);
            List<PolicyRule> split = new ArrayList<>();
            whole.forEach(rule -> rule.verbs()
                    .forEach(verb -> rule.resources()
                            .forEach(resource -> split.add(new PolicyRule(
                                    List.of(verb),
                                    rule.apiGroups(),
                                    List.of(resource),
                                    rule.resourceNames(),
                                    List.of())))));
            Collections.shuffle(split, random);
            var group = Releases.group("a", "b");

            var change = Releases.change(
                    EffectivePermissions.of(
                            Releases.csv("old", whole, List.of()), List.of(), group, ExistingRoleLookup.NONE),
                    EffectivePermissions.of(
                            Releases.csv("new", split, List.of()), List.of(), group, ExistingRoleLookup.NONE));

            assertThat(change).as("seed %d", seed).isEqualTo(new PermissionDiff(List.of(), List.of()));
        }
    }

    private static Stream<PolicyRule> asRules(PermissionSummaryLine line) {
        return line.resources().stream()
                .map(resource -> resource.split("[./]"))
                .map(parts -> new PolicyRule(
                        line.verbs(),
                        List.of(parts[1]),
                        List.of(parts[0] + (parts.length > 2 ? "/" + parts[2] : "")),
                        line.names(),
                        List.of()));
    }

    private static Stream<Request> requests() {
        return Stream.of("get", "create", "other")
                .flatMap(verb -> Stream.of("a", "b", "other")
                        .flatMap(group -> Stream.of("x", "y", "other", "x/sub", "other/sub", "x/other")
                                .flatMap(resource -> Stream.of("m", "n", "other")
                                        .map(name -> new Request(verb, group, resource, name)))));
    }

    private static List<PolicyRule> rules(Random random, int most) {
        return Stream.generate(() -> new PolicyRule(
                        some(random, VERBS),
                        some(random, GROUPS),
                        some(random, RESOURCES),
                        random.nextInt(3) == 0 ? some(random, NAMES) : List.of(),
                        List.of()))
                .limit(1 + random.nextInt(most))
                .toList();
    }

    private static List<String> some(Random random, List<String> pool) {
        return random.ints(1 + random.nextInt(2), 0, pool.size())
                .mapToObj(pool::get)
                .distinct()
                .toList();
    }
}
