/** The commands that answer questions about a cluster's operators. */
@NullMarked
package dev.jolm.cli.report;

import org.jspecify.annotations.NullMarked;
