/** What a person does with jolm, for the command line and other fronts to call. */
@NullMarked
package dev.jolm.admin;

import org.jspecify.annotations.NullMarked;
