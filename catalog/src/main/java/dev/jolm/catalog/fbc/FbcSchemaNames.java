package dev.jolm.catalog.fbc;

/** The names of the schemas that OLM defines. */
public final class FbcSchemaNames {
    public static final String PACKAGE = "olm.package";
    public static final String CHANNEL = "olm.channel";
    public static final String BUNDLE = "olm.bundle";
    public static final String DEPRECATIONS = "olm.deprecations";

    private FbcSchemaNames() {}
}
