package dev.jolm.engine.convert;

import java.util.List;

/**
 * The changes that conversion made to one object.
 *
 * @param object its kind and name
 * @param details one phrase per change
 */
public record ConversionNote(String object, List<String> details) {}
