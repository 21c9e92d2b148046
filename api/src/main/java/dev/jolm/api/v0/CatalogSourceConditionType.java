package dev.jolm.api.v0;

/** The types of a CatalogSource's conditions. */
public enum CatalogSourceConditionType {
    TemplatesHaveResolved,
    ResolvedImage,
    /** The manager cannot read the image itself. */
    RunsAsPod,
    /** Some of the content is skipped or has warnings. */
    ContentProblems,
    /** The image in use has a signature that the signature policy requires. */
    SignatureVerified,
    /** Loading it waits for its turn, or keeps failing. */
    ReconcileDelayed
}
