package dev.jolm.engine.preview;

/** What the signature policy found for a release that it accepts. */
public record SignatureCheck(boolean verified, String message) {}
