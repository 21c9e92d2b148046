package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Validates a CSV's webhook definitions before anything is created. */
public final class WebhookValidator {
    private static final Set<String> CONFIGURATIONS = Set.of(
            "*",
            "mutatingwebhookconfiguration",
            "validatingwebhookconfiguration",
            BuiltInTypes.MUTATING_WEBHOOKS.plural(),
            BuiltInTypes.VALIDATING_WEBHOOKS.plural());

    private WebhookValidator() {}

    public static Optional<MessageWithRemedy> ofDefinitions(ClusterServiceVersion csv) {
        return first(csv, index -> ofDefinition(csv, index));
    }

    public static Optional<MessageWithRemedy> ofConversions(ClusterServiceVersion csv) {
        return first(csv, index -> ofConversion(csv, index));
    }

    /** The first error in the definition at this index. */
    public static Optional<MessageWithRemedy> of(ClusterServiceVersion csv, int index) {
        return ofDefinition(csv, index).or(() -> ofConversion(csv, index));
    }

    private static Optional<MessageWithRemedy> first(
            ClusterServiceVersion csv, IntFunction<Optional<MessageWithRemedy>> validator) {
        return IntStream.range(0, csv.spec().webhookdefinitions().size())
                .mapToObj(validator)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<MessageWithRemedy> ofDefinition(ClusterServiceVersion csv, int index) {
        List<CsvSpec.Webhook> all = csv.spec().webhookdefinitions();
        CsvSpec.Webhook webhook = all.get(index);
        if (all.stream().limit(index).anyMatch(earlier -> earlier.generateName().equals(webhook.generateName()))) {
            return Optional.of(about(
                    webhook, new MessageWithRemedy("is defined twice", "give each definition a unique generateName")));
        }
        Optional<MessageWithRemedy> forbidden =
                webhook.rules().stream().flatMap(rule -> ofRule(rule).stream()).findFirst();
        if (forbidden.isPresent()) {
            return forbidden;
        }
        if (Stream.of(WebhookType.values()).noneMatch(type -> type.includes(webhook))) {
            return Optional.of(about(
                    webhook,
                    new MessageWithRemedy(
                            "has the type \"" + webhook.type() + "\"", "use one of " + List.of(WebhookType.values()))));
        }
        List<String> deployments =
                csv.spec().deployments().stream().map(CsvSpec.Deployment::name).toList();
        if (!deployments.contains(webhook.deploymentName())) {
            return Optional.of(about(
                    webhook,
                    new MessageWithRemedy(
                            "has the deploymentName \"" + webhook.deploymentName() + "\"",
                            "use one of the CSV's Deployments, " + deployments)));
        }
        return Optional.empty();
    }

    private static Optional<MessageWithRemedy> ofConversion(ClusterServiceVersion csv, int index) {
        CsvSpec.Webhook webhook = csv.spec().webhookdefinitions().get(index);
        return WebhookType.ConversionWebhook.includes(webhook)
                ? ofConversion(csv, webhook).map(problem -> about(webhook, problem))
                : Optional.empty();
    }

    private static Optional<MessageWithRemedy> ofConversion(ClusterServiceVersion csv, CsvSpec.Webhook webhook) {
        if (!InstallMode.supported(csv.spec().installModes()).equals(Set.of(InstallMode.AllNamespaces))) {
            return Optional.of(
                    new MessageWithRemedy(
                            "converts a CRD for the whole cluster, so spec.installModes must support AllNamespaces and no other mode"));
        }
        if (webhook.conversionCRDs().isEmpty()) {
            return Optional.of(new MessageWithRemedy("converts no CRDs", "list them in conversionCRDs"));
        }
        return webhook.conversionCRDs().stream()
                .filter(name -> csv.spec().ownedCrds().stream()
                        .noneMatch(owned -> owned.name().equals(name)))
                .map(name -> new MessageWithRemedy(
                        "converts " + name + ", which the CSV does not own",
                        "add it to spec.customresourcedefinitions.owned"))
                .findFirst();
    }

    /** Such webhooks could prevent anyone, including jolm, from removing them. */
    private static Optional<MessageWithRemedy> ofRule(JsonNode rule) {
        List<String> groups = Json.texts(rule.path("apiGroups"));
        if (groups.contains("*")) {
            return Optional.of(new MessageWithRemedy("webhook rules cannot include all groups"));
        }
        if (groups.contains(ClusterServiceVersion.TYPE.gvk().group())) {
            return Optional.of(new MessageWithRemedy("webhook rules cannot include the OLM group"));
        }
        boolean onWebhooks =
                groups.contains(BuiltInTypes.MUTATING_WEBHOOKS.gvk().group())
                        && Json.texts(rule.path("resources")).stream()
                                .anyMatch(resource -> CONFIGURATIONS.contains(
                                        resource.toLowerCase(Locale.ROOT).replaceFirst("/\\*$", "")));
        return onWebhooks
                ? Optional.of(
                        new MessageWithRemedy(
                                "webhook rules cannot include MutatingWebhookConfiguration or ValidatingWebhookConfiguration resources"))
                : Optional.empty();
    }

    private static MessageWithRemedy about(CsvSpec.Webhook webhook, MessageWithRemedy problem) {
        return problem.withPrefix("webhook " + webhook.generateName() + " ");
    }
}
