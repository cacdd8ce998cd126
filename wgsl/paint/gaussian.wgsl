// What the two passes of a blur share. `numbers` has the Gaussian's reach, then the weight of each distance
// from 1 on as a Value, and last the amount of sharpening.

#include "window.wgsl"

// Blurring premultiplied colour keeps clear texels from darkening an edge.
fn premultiply(texel: vec4f) -> Values {
  let values = widen(texel, is_set(IN_LINEAR_LIGHT));
  return select(values, Values(rescale(values * values.a).rgb, values.a), is_set(HAS_ALPHA));
}

// What two taps add to the centre. Summing differences keeps a flat area exactly flat; in fixed point they
// wrap below zero, and the sum wraps back. Infinities and NaNs add nothing.
fn differences(centre: Values, a: Values, b: Values, distance: i32) -> Values {
  let sum = select(Values(), a - centre, is_finite(vec4f(a))) + select(Values(), b - centre, is_finite(vec4f(b)));
  return sum * Value(numbers[distance]);
}
