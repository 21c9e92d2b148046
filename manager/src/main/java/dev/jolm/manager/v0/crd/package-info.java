/** The only code that changes a CRD's versions, schemas or conversion, and the migration of its stored objects. */
@NullMarked
package dev.jolm.manager.v0.crd;

import org.jspecify.annotations.NullMarked;
