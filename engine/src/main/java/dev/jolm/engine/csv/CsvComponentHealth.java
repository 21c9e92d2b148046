package dev.jolm.engine.csv;

import static java.util.Comparator.comparing;

import java.util.Optional;
import java.util.stream.Stream;

/** The most severe health finding among the objects that a CSV installs. */
public record CsvComponentHealth(Finding finding, String message, Optional<DeploymentProblemAnnotation> problem) {
    public static final CsvComponentHealth GOOD =
            new CsvComponentHealth(Finding.HEALTHY, "install strategy completed with no errors");

    /** Ordered from most to least severe. Those up to {@link #UNADOPTED} are fixed by applying objects. */
    public enum Finding {
        API_SERVICE_BROKEN,
        CERTIFICATE_DUE,
        DEPLOYMENT_MISSING,
        /** A Deployment or one of its prerequisites differs from its desired state. */
        OUTDATED,
        WEBHOOK_MISSING,
        /** A webhook configuration or a CRD's conversion differs from its desired state. */
        WEBHOOK_OUTDATED,
        /** Created by upstream OLM and not yet adopted by jolm. */
        UNADOPTED,
        PAST_DEADLINE,
        UNREADY,
        /** Someone has stopped the operator by scaling a Deployment to zero. */
        SCALED_TO_ZERO,
        DISCOVERY_FAILED,
        API_UNAVAILABLE,
        /** Not known yet: a change has not been observed, or an outage has only just begun. */
        UNSETTLED,
        HEALTHY
    }

    public CsvComponentHealth(Finding finding, String message) {
        this(finding, message, Optional.empty());
    }

    /** Adds the reason why the Deployment's pods are not running. */
    public CsvComponentHealth causedBy(DeploymentProblemAnnotation found) {
        return new CsvComponentHealth(finding, message + ". " + found.problem().describe(), Optional.of(found));
    }

    /** Adds a remark that does not change the finding. */
    public CsvComponentHealth withNote(String note) {
        return new CsvComponentHealth(finding, message + "; " + note, problem);
    }

    /** The remark that {@link #withNote} added to the status message of a healthy CSV. */
    public static Optional<String> noteIn(String statusMessage) {
        String prefix = GOOD.withNote("").message;
        return Optional.of(statusMessage)
                .filter(text -> text.startsWith(prefix))
                .map(text -> text.substring(prefix.length()));
    }

    public static CsvComponentHealth worst(Stream<CsvComponentHealth> all) {
        return all.min(comparing(CsvComponentHealth::finding)).orElse(GOOD);
    }

    public boolean needsWrites() {
        return finding.compareTo(Finding.UNADOPTED) <= 0;
    }
}
