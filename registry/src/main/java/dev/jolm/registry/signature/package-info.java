/** Keys and signatures in cosign's formats. It knows no registry. */
@NullMarked
package dev.jolm.registry.signature;

import org.jspecify.annotations.NullMarked;
