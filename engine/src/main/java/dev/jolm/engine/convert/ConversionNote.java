package dev.jolm.engine.convert;

import java.util.List;

/**
 * What conversion did to one object.
 *
 * @param object its kind and name
 * @param details a phrase for each thing done
 */
public record ConversionNote(String object, List<String> details) {}
