/** The CustomResourceDefinitions of OLM's API, generated from its records. */
@NullMarked
package dev.jolm.model.crd;

import org.jspecify.annotations.NullMarked;
