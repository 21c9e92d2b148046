package dev.jolm.catalog.fbc;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.regex.Pattern;

/** Validates the syntax of image references. */
public final class ImageReferenceValidator {
    private static final int MAX_LENGTH = 600;
    private static final String LABEL = "[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?";
    private static final String HOST = "(?:" + LABEL + "(?:\\." + LABEL + ")*|\\[[0-9a-fA-F:]+])(?::[0-9]+)?";
    private static final String FOLDER = "[a-z0-9]++(?:(?:__|[._]|-++)[a-z0-9]++)*+";
    private static final String TAG = "\\w[\\w.-]{0,127}";
    private static final String DIGEST = "sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128}";
    private static final Pattern REFERENCE = Pattern.compile(
            "(?:" + HOST + "/)?" + FOLDER + "(?:/" + FOLDER + ")*(?::" + TAG + ")?(?:@(?:" + DIGEST + "))?");

    private ImageReferenceValidator() {}

    public static boolean isWellFormed(String image) {
        return image.length() <= MAX_LENGTH && REFERENCE.matcher(image).matches();
    }

    public static MessageWithRemedy errorMessage(String image) {
        return new MessageWithRemedy(
                "\"" + UntrustedTextFormatter.shorten(image, MAX_LENGTH) + "\" is not an image reference",
                "write HOST/NAME:TAG or HOST/NAME@sha256:DIGEST, with NAME in lower case");
    }
}
