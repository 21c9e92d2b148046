package dev.jolm.engine.rbac;

import dev.jolm.api.v0.CsvSpec.PolicyRule;
import java.util.List;

/** The part of Kubernetes RBAC that is needed to check whether granted rules cover a requested rule. */
public final class PolicyRuleCoverage {
    private PolicyRuleCoverage() {}

    public static boolean covers(List<PolicyRule> granted, PolicyRule wanted) {
        return wanted.verbs().stream().allMatch(verb -> {
            List<PolicyRule> usable =
                    granted.stream().filter(rule -> lists(rule.verbs(), verb)).toList();
            return wanted.nonResourceURLs().stream()
                            .allMatch(url -> usable.stream().anyMatch(rule -> coversUrl(rule, url)))
                    && wanted.apiGroups().stream()
                            .allMatch(group -> wanted.resources().stream()
                                    .allMatch(resource ->
                                            coversNames(on(usable, group, resource), wanted.resourceNames())));
        });
    }

    private static List<PolicyRule> on(List<PolicyRule> rules, String group, String resource) {
        int slash = resource.indexOf('/');
        return rules.stream()
                .filter(rule -> lists(rule.apiGroups(), group))
                .filter(rule -> lists(rule.resources(), resource)
                        || (slash >= 0 && rule.resources().contains("*" + resource.substring(slash))))
                .toList();
    }

    private static boolean coversNames(List<PolicyRule> rules, List<String> names) {
        return rules.stream().anyMatch(rule -> rule.resourceNames().isEmpty())
                || (!names.isEmpty()
                        && names.stream()
                                .allMatch(name -> rules.stream()
                                        .anyMatch(rule -> rule.resourceNames().contains(name))));
    }

    private static boolean coversUrl(PolicyRule rule, String url) {
        return rule.nonResourceURLs().stream()
                .anyMatch(pattern -> pattern.endsWith("*")
                        ? url.startsWith(pattern.substring(0, pattern.length() - 1))
                        : pattern.equals(url));
    }

    private static boolean lists(List<String> values, String value) {
        return values.contains("*") || values.contains(value);
    }
}
