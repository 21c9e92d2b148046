package dev.jolm.engine.create;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.engine.check.finding.FindingSeverity;

/**
 * Something that a bundle does differently from its source. After an error, no bundle is written.
 *
 * @param object {@code KIND/NAME}, a file, or empty if it concerns the whole bundle
 * @param message continues a sentence that starts with the object
 * @param remedy empty if nothing needs doing
 */
public record CreationFinding(FindingSeverity level, String object, String message, String remedy) {
    @Override
    public String toString() {
        return new MessageWithRemedy((object + " " + message).strip(), remedy).toString();
    }
}
