/** Serving certificates for operators' webhooks and APIServices. */
@NullMarked
package dev.jolm.manager.certificate;

import org.jspecify.annotations.NullMarked;
