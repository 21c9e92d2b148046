package dev.jolm.engine.csv;

import static java.util.Comparator.comparing;

import java.util.Optional;
import java.util.stream.Stream;

/** The most pressing thing that there is to say of the objects which a CSV installs. */
public record ComponentHealth(Finding finding, String message, Optional<DeploymentProblem> problem) {
    public static final ComponentHealth GOOD =
            new ComponentHealth(Finding.HEALTHY, "install strategy completed with no errors");

    /** From the most pressing to the least. Writes fix those up to {@link #UNADOPTED}. */
    public enum Finding {
        API_SERVICE_BROKEN,
        CERTIFICATE_DUE,
        DEPLOYMENT_MISSING,
        /** Something that comes before or with a Deployment is not as it should be. */
        OUTDATED,
        WEBHOOK_MISSING,
        /** A webhook or a CRD's conversion is not as it should be. */
        MISWIRED,
        /** Made by upstream OLM, and not yet by jolm. */
        UNADOPTED,
        PAST_DEADLINE,
        UNREADY,
        DISCOVERY_FAILED,
        API_UNAVAILABLE,
        /** Too early to tell: a change has not been acted on, or an outage is still short. */
        UNSETTLED,
        HEALTHY
    }

    public ComponentHealth(Finding finding, String message) {
        this(finding, message, Optional.empty());
    }

    /** Adds why the Deployment's pods do not run. */
    public ComponentHealth causedBy(DeploymentProblem found) {
        return new ComponentHealth(finding, message + ". " + found.problem().describe(), Optional.of(found));
    }

    public static ComponentHealth worst(Stream<ComponentHealth> all) {
        return all.min(comparing(ComponentHealth::finding)).orElse(GOOD);
    }

    public boolean needsWrites() {
        return finding.compareTo(Finding.UNADOPTED) <= 0;
    }
}
