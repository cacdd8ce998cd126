// One texel of one patch, in a batch with brush options: map, sample, tint, blend, mask.

#include "gather.wgsl"
#include "modes.wgsl"

// Brush.flags. The low four bits are the channels to write, red first.
const MAPPED = 0x10u;
const LINEAR_FILTER = 0x20u;
const LINEAR_LIGHT = 0x40u;
const NO_ALPHA = 0x80u;
// From here, a byte each: how often the source was halved across and down.
const HALVINGS_SHIFT = 16u;

fn has(brush: Brush, flag: u32) -> bool {
  return (brush.flags & flag) != 0u;
}

// The source coordinates of the texel at an offset below 2¹⁵: whole parts in xy, which wrap below
// zero, and 16 bits of fraction in zw. Fractions are summed in halves, so that no carry is lost.
fn map_to_source(brush: Brush, offset: vec2u) -> vec4u {
  let mask = vec2u(0xffffu);
  let half = vec2u(16u);
  let low = (brush.origin.zw & mask) + (brush.across.zw & mask) * offset.x + (brush.down.zw & mask) * offset.y;
  let high = (brush.origin.zw >> half) + (brush.across.zw >> half) * offset.x + (brush.down.zw >> half) * offset.y + (low >> half);
  let whole = brush.origin.xy + brush.across.xy * offset.x + brush.down.xy * offset.y + (high >> half);
  return vec4u(whole, high & mask);
}

// Formats without alpha keep nothing of meaning in that channel.
fn with_alpha(brush: Brush, texel: vec4f) -> vec4f {
  return vec4f(texel.rgb, select(texel.a, FULL, has(brush, NO_ALPHA)));
}

// Four texels, with weights in 256ths on each axis and clamped to the stamp. Colour is weighted by
// alpha too, so that clear texels do not darken an edge; where all four are clear, it is kept.
fn sample_linear(stamp: Stamp, brush: Brush, at: vec4u) -> vec4f {
  let halvings = (vec2u(brush.flags) >> (HALVINGS_SHIFT + vec2u(0u, 8u))) & vec2u(0xffu);
  let position = vec2i((at.xy * 256u + at.zw / 256u) >> halvings) - 128;
  let far = vec2u(position & vec2i(255));
  var plain = Values();
  var weighted = Values();
  for (var tap = 0u; tap < 4u; tap++) {
    let side = vec2u(tap % 2u, tap / 2u);
    let weights = select(256u - far, far, side == vec2u(1u));
    let offset = clamp((position >> vec2u(8u)) + vec2i(side), vec2i(0), vec2i(unpack_pair(brush.last)));
    let texel = Values(with_alpha(brush, stamp_texel(stamp, vec2u(offset))));
    let share = texel * Value(weights.x * weights.y);
    plain += share;
    weighted += share * texel.a;
  }
  let mean = quotient(plain, 65536);
  if (plain.a <= 0) {
    return vec4f(mean);
  }
  return vec4f(Values(quotient(weighted, plain.a).rgb, mean.a));
}

fn blend_wide(stamp: Stamp, brush: Brush, s: vec4f, d: vec4f) -> vec4f {
  let blend = blend_of(stamp);
  let opacity = Value(brush.opacity);
  let linear_light = has(brush, LINEAR_LIGHT);
  // The blends that pick texels have no alpha to scale: opacity fades each channel to their result.
  if (blend <= CUTOUT) {
    let picked = blend_exact(blend, threshold_of(stamp), s, d);
    return narrow(lerp(widen(d, linear_light), widen(picked, linear_light), opacity), linear_light);
  }
  var above = widen(s, linear_light);
  above.a = times(above.a, opacity);
  if (above.a <= 0) {
    return d;
  }
  return narrow(composite(blend, above, widen(d, linear_light)), linear_light);
}

fn paint(stamp: Stamp, offset: vec2u, below: vec4f) -> vec4f {
  let blend = blend_of(stamp);
  if (stamp.brush == NO_BRUSH || slot_of(stamp) == SOLID) {
    return blend_exact(blend, threshold_of(stamp), stamp_texel(stamp, offset), below);
  }
  let brush = brushes[stamp.brush];

  var at = vec4u(offset, 0u, 0u);
  if (has(brush, MAPPED)) {
    at = map_to_source(brush, offset);
    if (any(at.xy >= unpack_pair(brush.extent))) {
      return below;
    }
  }
  var s: vec4f;
  if (has(brush, LINEAR_FILTER)) {
    s = sample_linear(stamp, brush, at);
  } else {
    s = stamp_texel(stamp, at.xy);
  }
  s = with_alpha(brush, divide(s * brush.colour, vec4f(FULL)));
  let d = with_alpha(brush, below);

  var result: vec4f;
  let exact = blend <= CUTOUT || (blend == OVER && !has(brush, LINEAR_LIGHT));
  if (exact && Value(brush.opacity) == ONE) {
    result = blend_exact(blend, threshold_of(stamp), s, d);
  } else {
    result = blend_wide(stamp, brush, s, d);
  }
  return select(below, result, (vec4u(brush.flags) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u));
}
