/** The commands that run the manager and its helper pods. */
@NullMarked
package dev.jolm.cli.manager;

import org.jspecify.annotations.NullMarked;
