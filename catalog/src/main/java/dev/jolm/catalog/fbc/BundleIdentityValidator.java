package dev.jolm.catalog.fbc;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import java.util.Optional;

/** Checks that a bundle's name, package and version are consistent. */
public final class BundleIdentityValidator {
    private BundleIdentityValidator() {}

    /** The cause and remedy, if the bundle is invalid. */
    public static Optional<MessageWithRemedy> problem(Bundle bundle) {
        String subject = "bundle " + bundle.name();
        for (BundleProperty own : bundle.properties(BundleProperty.PACKAGE)) {
            if (!own.text("packageName").equals(bundle.packageName())) {
                return Optional.of(new MessageWithRemedy(
                        subject + " has an olm.package property for \"" + own.text("packageName") + "\"",
                        "set its packageName to " + bundle.packageName()));
            }
        }
        if (bundle.release().isEmpty()) {
            return Optional.empty();
        }
        if (!bundle.version().build().isEmpty()) {
            return Optional.of(new MessageWithRemedy(
                    subject + " has both a release and build metadata in its version", "remove one"));
        }
        String expected = bundle.packageName() + "-v" + bundle.version() + "-" + bundle.release();
        return bundle.name().equals(expected)
                ? Optional.empty()
                : Optional.of(new MessageWithRemedy(subject + " has a release, so it must be named " + expected));
    }
}
