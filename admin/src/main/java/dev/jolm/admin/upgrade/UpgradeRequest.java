package dev.jolm.admin.upgrade;

/**
 * Where a person wants an operator to go.
 *
 * @param to a version or a range, which becomes the pin; empty for the newest
 * @param channel empty to keep it
 * @param unpin remove the pin
 * @param retry try again the releases that were rolled back for failing
 */
public record UpgradeRequest(String to, String channel, boolean unpin, boolean retry) {}
