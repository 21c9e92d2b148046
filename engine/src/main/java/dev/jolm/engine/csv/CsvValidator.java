package dev.jolm.engine.csv;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.render.DeploymentShapeValidator;
import dev.jolm.engine.render.FieldError;
import dev.jolm.engine.render.WebhookValidator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds errors in a CSV that make it invalid on any cluster. */
public final class CsvValidator {
    private static final String INSTALL = "/spec/install/spec/";

    private CsvValidator() {}

    /** The Failed state for the first error, if there is one. */
    public static Optional<CsvState> of(ClusterServiceVersion csv) {
        return ofStrategy(csv).stream()
                .findFirst()
                .map(problem -> CsvState.failed(
                        CsvReason.InvalidInstallStrategy, problem.message().toString()))
                .or(() -> WebhookValidator.ofDefinitions(csv)
                        .map(problem -> CsvState.failed(CsvReason.InvalidWebhookDescription, problem.toString())))
                .or(() -> WebhookValidator.ofConversions(csv)
                        .map(problem -> CsvState.failed(CsvReason.InstallComponentFailed, problem.toString())));
    }

    /** All errors except those in webhook definitions. */
    public static List<FieldError> ofStrategy(ClusterServiceVersion csv) {
        return Stream.of(
                        basics(csv),
                        rules("permissions", csv.spec().permissions()),
                        rules("clusterPermissions", csv.spec().clusterPermissions()),
                        deployments(csv.spec().deployments()))
                .flatMap(List::stream)
                .toList();
    }

    private static List<FieldError> basics(ClusterServiceVersion csv) {
        CsvSpec spec = csv.spec();
        List<FieldError> problems = new ArrayList<>();
        if (!spec.strategy().equals("deployment")) {
            problems.add(new FieldError(
                    "/spec/install/strategy",
                    "is \"" + spec.strategy() + "\"",
                    "set it to deployment, the only supported strategy"));
        }
        if (!spec.version().isEmpty() && csv.version().isEmpty()) {
            problems.add(new FieldError(
                    "/spec/version", "\"" + spec.version() + "\" is not a valid version", "use a form such as 1.2.3"));
        }
        Stream.concat(spec.ownedCrds().stream(), spec.requiredCrds().stream())
                .filter(crd -> !crd.name().contains("."))
                .forEach(crd -> problems.add(new FieldError(
                        "/spec/customresourcedefinitions",
                        "names the CRD \"" + crd.name() + "\"",
                        "use its full name, <plural>.<group>")));
        return problems;
    }

    private static List<FieldError> rules(String field, List<CsvSpec.Permission> permissions) {
        List<FieldError> problems = new ArrayList<>();
        for (int i = 0; i < permissions.size(); i++) {
            List<CsvSpec.PolicyRule> rules = permissions.get(i).rules();
            for (int j = 0; j < rules.size(); j++) {
                CsvSpec.PolicyRule rule = rules.get(j);
                String path = INSTALL + field + "/" + i + "/rules/" + j;
                if (rule.verbs().isEmpty()) {
                    problems.add(new FieldError(path, "has no verbs", "add some, or remove the rule"));
                } else if (!rule.nonResourceURLs().isEmpty()
                        && !(rule.apiGroups().isEmpty()
                                && rule.resources().isEmpty()
                                && rule.resourceNames().isEmpty())) {
                    problems.add(
                            new FieldError(path, "has both nonResourceURLs and resources", "split it into two rules"));
                }
            }
        }
        return problems;
    }

    /** Checks only what rendering depends on. The API server validates the rest. */
    private static List<FieldError> deployments(List<CsvSpec.Deployment> deployments) {
        List<FieldError> problems = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (int i = 0; i < deployments.size(); i++) {
            String path = INSTALL + "deployments/" + i;
            String name = deployments.get(i).name();
            if (!name.matches("[a-z0-9][-.a-z0-9]*")) {
                problems.add(new FieldError(
                        path + "/name",
                        "\"" + name + "\" is not a valid name",
                        "use lower-case letters, digits, - and ."));
            } else if (!names.add(name)) {
                problems.add(new FieldError(
                        path + "/name", "\"" + name + "\" is used twice", "give each Deployment a unique name"));
            }
            DeploymentShapeValidator.problem(deployments.get(i))
                    .ifPresent(problem -> problems.add(problem.under(path + "/spec")));
        }
        return problems;
    }
}
