package dev.jolm.client.mirror;

import dev.jolm.registry.oci.ImageCopyPlan;
import dev.jolm.registry.oci.ImageReference;

/**
 * What became of one image. Fields that are not known are empty.
 *
 * @param attachments the number of its signatures, attestations, SBOMs and other referrers
 * @param verified the key that verified it, if the signature policy covers it
 */
public record MirroredImage(
        String image,
        String destination,
        String digest,
        Status status,
        int attachments,
        String verified,
        String error) {

    public enum Status {
        /** The destination lacks some of it. */
        pending,
        copied,
        present,
        skipped,
        failed
    }

    static MirroredImage unplanned(String image, Status status, String error) {
        return new MirroredImage(image, "", "", status, 0, "", error);
    }

    public static MirroredImage planned(
            ImageReference image, ImageReference destination, ImageCopyPlan plan, String verified) {
        return new MirroredImage(
                image.toString(),
                destination.toString(),
                plan.digest(),
                plan.isEmpty() ? Status.present : Status.pending,
                plan.attachments(),
                verified,
                "");
    }

    public MirroredImage with(Status now, String cause) {
        return new MirroredImage(image, destination, digest, now, attachments, verified, cause);
    }
}
