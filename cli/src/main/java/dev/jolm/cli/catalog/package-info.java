/** The commands that build, check and publish catalogs and bundles. */
@NullMarked
package dev.jolm.cli.catalog;

import org.jspecify.annotations.NullMarked;
