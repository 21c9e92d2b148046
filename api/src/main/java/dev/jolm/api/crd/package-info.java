/** The CustomResourceDefinitions of OLM's API, generated from its records. */
@NullMarked
package dev.jolm.api.crd;

import org.jspecify.annotations.NullMarked;
