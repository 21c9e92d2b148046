package dev.jolm.registry.oci;

import dev.jolm.registry.RegistryException;

/**
 * Resource limits for one image.
 *
 * @param downloadBytes the compressed size of its layers
 * @param unpackedBytes the decompressed size of its layers, including what is not extracted
 * @param extractedBytes the size of the extracted files
 * @param files the number of files and directories in all its layers
 */
record ImageSizeLimits(long downloadBytes, long unpackedBytes, long extractedBytes, int files) {
    static final ImageSizeLimits CATALOG = new ImageSizeLimits(4L << 30, 16L << 30, 4L << 30, 250_000);
    static final ImageSizeLimits BUNDLE = new ImageSizeLimits(1L << 30, 4L << 30, 128L << 20, 250_000);

    /** Manifests, configs and tokens. */
    static final int DOCUMENT_BYTES = 4 << 20;

    static final int LAYERS = 256;

    /** Artifacts that refer to one image, such as signatures and SBOMs. */
    static final int REFERRERS = 1000;

    static final int REFERRER_PAGES = 100;

    static RegistryException tooManyReferrers() {
        return new RegistryException("its referrers exceed the limit of " + REFERRERS + " entries or " + REFERRER_PAGES
                + " pages; delete the artifacts that it does not need");
    }

    static RegistryException oversizedResponse(long allowed) {
        return new RegistryException("the registry sent more than the " + allowed
                + " bytes allowed for this part of an image; push the image again");
    }

    static RegistryException exceeded(String what, long bytes) {
        String size = bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : bytes + " bytes";
        return new RegistryException(what + " more than the limit of " + size + "; make the image smaller");
    }
}
