// The blends that work in wide arithmetic, on Values with straight alpha, from 0 to ONE.

#include "blends.wgsl"
#include "values.wgsl"

const ERASE = 4u;
const ADD = 5u;
const MULTIPLY = 6u;
const SCREEN = 7u;
const OVERLAY = 8u;
const DARKEN = 9u;
const LIGHTEN = 10u;
const COLOR_DODGE = 11u;
const COLOR_BURN = 12u;
const HARD_LIGHT = 13u;
const SOFT_LIGHT = 14u;
const DIFFERENCE = 15u;
const EXCLUSION = 16u;
const SUBTRACT = 17u;
const LINEAR_DODGE = 18u;
const HUE = 19u;
const SATURATION = 20u;
const COLOR = 21u;
const LUMINOSITY = 22u;
const NORMAL_MAP = 23u;
const ATOP = 24u;
// One of `defineBlend`.
const DEFINED = 25u;

// W3C defines the modes from 0 to ONE. Each goes on from there without a jump, and keeps highlights.
fn screen(d: Value, s: Value) -> Value {
  return select(d + s - times(d, s), max(d, s), max(d, s) > ONE);
}

fn hard_light(d: Value, s: Value) -> Value {
  if (2 * s <= ONE) {
    return times(d, 2 * s);
  }
  return screen(d, 2 * s - ONE);
}

fn soft_light(d: Value, s: Value) -> Value {
  if (2 * s <= ONE) {
    return d - times(times(ONE - 2 * s, d), ONE - d);
  }
  let lifted = select(root(d), times(4 * d, ONE + times(4 * d, d) - 3 * d), 4 * d <= ONE);
  return d + times(2 * s - ONE, lifted - d);
}

// B(Cb, Cs), for one channel.
fn separable(blend: u32, d: Value, s: Value) -> Value {
  switch (blend) {
    case MULTIPLY: { return times(d, s); }
    case SCREEN: { return screen(d, s); }
    case OVERLAY: { return hard_light(s, d); }
    case DARKEN: { return min(d, s); }
    case LIGHTEN: { return max(d, s); }
    case COLOR_DODGE: { return select(select(ratio(d, ONE - s), d, d > ONE), 0, d <= 0); }
    case COLOR_BURN: { return select(ONE - ratio(ONE - d, s), d, d >= ONE); }
    case HARD_LIGHT: { return hard_light(d, s); }
    case SOFT_LIGHT: { return select(soft_light(d, s), d, d > ONE); }
    case DIFFERENCE: { return max(d, s) - min(d, s); }
    case EXCLUSION: { return select(d + s - 2 * times(d, s), max(d, s) - min(d, s), max(d, s) > ONE); }
    case SUBTRACT: { return d - min(s, max(d, 0)); }
    case LINEAR_DODGE: { return d + s; }
    default: { return s; }
  }
}

fn lowest(c: Values) -> Value {
  return min(c.r, min(c.g, c.b));
}

fn highest(c: Values) -> Value {
  return max(c.r, max(c.g, c.b));
}

fn luminosity(c: Values) -> Value {
  return quotient(Values(dot(c, Values(30, 59, 11, 0))), 100).x;
}

// SetSat: c with the saturation of `like`.
fn with_saturation(c: Values, like: Values) -> Values {
  let spread = highest(c) - lowest(c);
  return select(quotient((c - lowest(c)) * (highest(like) - lowest(like)), spread), Values(), spread <= 0);
}

// SetLum and ClipColor: c's channels lie about the new luminosity, drawn in as far as they must be to fit.
fn with_luminosity(c: Values, like: Values) -> Values {
  let own = luminosity(c);
  let top = max(ONE, max(highest(c), highest(like)));
  // Out of range, as a float may be, it would make a grey c divide by 0.
  let wanted = clamp(luminosity(like), 0, top);
  let fit = min(ratio(wanted, own - lowest(c)), ratio(top - wanted, highest(c) - own));
  return max(wanted + rescale(c * fit), Values(times(own, fit))) - times(own, fit);
}

// The "whiteout" blend: x and y add up, and z multiplies. The vector is halved, so that it can be stored.
// A flat detail leaves d as it is, which renormalising could move by a byte.
fn add_normal(d: Values, s: Values) -> Values {
  let flat = 2 * widen(nearest(vec4f(FULL / 2)), false);
  if (all(2 * s.xy == flat.xy) && s.b == ONE) {
    return d;
  }
  let xy = max(2 * (d + s) + ONE, flat) - flat;
  return renormalise(quotient(Values(xy.xy, 3 * ONE + 4 * times(d.b, s.b) - 2 * (d.b + s.b), 0), 4));
}

// B(Cb, Cs) of W3C Compositing and Blending Level 1.
fn mix_colours(blend: u32, d: Values, s: Values) -> Values {
  if (blend < HUE) {
    return Values(separable(blend, d.r, s.r), separable(blend, d.g, s.g), separable(blend, d.b, s.b), 0);
  }
  if (blend == NORMAL_MAP) {
    return add_normal(d, s);
  }
  // The other four each take hue, saturation and luminosity from one colour or the other.
  var colour = select(d, s, blend == HUE || blend == COLOR);
  if (blend < COLOR) {
    colour = with_saturation(colour, select(s, d, blend == HUE));
  }
  return with_luminosity(colour, select(d, s, blend == LUMINOSITY));
}

// Lays s, with an alpha above 0, on d.
fn composite(blend: u32, s: Values, d: Values) -> Values {
  if (blend == ERASE) {
    return Values(d.rgb, times(d.a, ONE - s.a));
  }
  if (blend == ATOP) {
    return select(Values(lerp(d, s, s.a).rgb, d.a), d, d.a <= 0);
  }
  if (blend == ADD) {
    // Porter and Duff's "lighter": the premultiplied colours add up, and so do the alphas.
    let alpha = min(s.a + d.a, ONE);
    return Values(limit(quotient(s * s.a, alpha) + quotient(d * d.a, alpha)).rgb, alpha);
  }
  var colour = s;
  if (blend != OVER) {
    colour = lerp(s, limit(mix_colours(blend, d, s)), d.a);
  }
  let alpha = s.a + times(d.a, ONE - s.a);
  return Values(lerp(d, colour, ratio(s.a, alpha)).rgb, alpha);
}
