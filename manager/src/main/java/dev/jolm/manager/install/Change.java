package dev.jolm.manager.install;

import dev.jolm.planner.csv.Health;

/**
 * A write that is due.
 *
 * @param id the same each time that it is found
 * @param health what its being due says of the CSV
 */
public record Change(String id, Health health, Runnable write) {}
