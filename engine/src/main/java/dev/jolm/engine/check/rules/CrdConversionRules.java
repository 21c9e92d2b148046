package dev.jolm.engine.check.rules;

import dev.jolm.api.Json;
import dev.jolm.engine.check.finding.CheckRule;
import java.util.Collections;
import java.util.List;

/** The {@code spec.conversion} of a CRD that is written as shipped, because its CSV does not convert it. */
final class CrdConversionRules {
    private static final String OR_CSV = ", or list the CRD in the conversionCRDs of a ConversionWebhook in the CSV";

    private CrdConversionRules() {}

    /** @param current false for a v1beta1 CRD, which has other field names and more defaults */
    static void check(ManifestField conversion, boolean current, BundleFindingReporter bundleFindings) {
        String strategy = conversion.text("/strategy");
        if (!strategy.equals("Webhook")) {
            if (!strategy.equals("None") && (!strategy.isEmpty() || (current && conversion.isPresent()))) {
                bundleFindings.add(
                        CheckRule.CRD_INVALID,
                        conversion.get("strategy"),
                        conversion + " has the strategy \"" + strategy + "\"",
                        "use None or Webhook");
            } else if (current && conversion.at("/webhook/clientConfig").isPresent()) {
                bundleFindings.add(
                        CheckRule.CRD_INVALID,
                        conversion.get("webhook"),
                        conversion + " has a webhook, but the strategy None",
                        "remove the webhook" + OR_CSV);
            }
            return;
        }
        if (current) {
            bundleFindings.add(
                    CheckRule.CONVERSION_UNWIRED,
                    conversion,
                    "this CRD uses a conversion webhook, but nothing sets its address and certificate",
                    "list it in the conversionCRDs of a ConversionWebhook in the CSV, or remove spec.conversion");
        }
        address(conversion.at(current ? "/webhook/clientConfig" : "/webhookClientConfig"), bundleFindings);
        ManifestField reviews =
                conversion.at(current ? "/webhook/conversionReviewVersions" : "/conversionReviewVersions");
        List<String> versions = Json.texts(reviews.json());
        if ((current || !versions.isEmpty()) && Collections.disjoint(versions, List.of("v1", "v1beta1"))) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    reviews,
                    reviews + " names no version that the API server sends",
                    "set it to [v1]" + OR_CSV);
        }
    }

    private static void address(ManifestField config, BundleFindingReporter bundleFindings) {
        ManifestField url = config.get("url");
        ManifestField service = config.get("service");
        if (url.isPresent() == service.isPresent()) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    config,
                    config + " needs exactly one of service and url",
                    "set one" + OR_CSV);
        } else if (url.isPresent() && !url.text().matches("https://[^?#@/]+(/[^?#]*)?")) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    url,
                    url + " is not a plain https URL",
                    "use https, with no user, query or fragment");
        } else if (service.isPresent()
                && (service.text("/name").isEmpty()
                        || service.text("/namespace").isEmpty())) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID, service, service + " lacks a name or a namespace", "set both" + OR_CSV);
        } else if (!service.text("/path").matches("|/.*")) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    service.get("path"),
                    service.get("path") + " is not an absolute path",
                    "start it with /");
        }
    }
}
