/** Prepares, executes and watches installs, upgrades, approvals and rollbacks. */
@NullMarked
package dev.jolm.client.install;

import org.jspecify.annotations.NullMarked;
