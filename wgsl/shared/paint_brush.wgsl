// Paints one patch on some rows of a column, in a batch with brush options: map, sample, tint, blend.

#include "modes.wgsl"
#include "styles.wgsl"

// Brush.flags. The low four bits are the channels to leave as they are, red first.
const LOCKS = 0xfu;
const MAPPED = 0x10u;
const LINEAR_FILTER = 0x20u;
const LINEAR_LIGHT = 0x40u;
const NO_ALPHA = 0x80u;
const ALL_FLAGS = 0xffu;
// From here, a byte each: how often the source was halved across and down.
const HALVINGS_SHIFT = 16u;

// The flags that the batch's brushes may have. The code for the others is compiled out.
override FLAGS = 255u;

fn has(brush: Brush, flag: u32) -> bool {
  return (brush.flags & FLAGS & flag) != 0u;
}

// A patch without a brush gets one that changes nothing.
fn brush_of(entry: Entry) -> Brush {
  if ((entry.mode & BRUSHED) != 0u) {
    return brushes[entry.source];
  }
  return Brush(vec4f(FULL), vec4u(), vec4u(), vec4u(), entry.source, 0u, 0u, f32(ONE), 0u);
}

fn texel_at(entry: Entry, brush: Brush, offset: vec2u) -> vec4f {
  return to_texel(load_source(unit_of(entry), unpack_pair(brush.source_at) + offset));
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

// Four texels, with weights in 256ths on each axis and clamped to the patch's source. Colour is weighted
// by alpha too, so that clear texels do not darken an edge; where all four are clear, it is kept.
fn sample_linear(entry: Entry, brush: Brush, at: vec4u) -> vec4f {
  let halvings = (vec2u(brush.flags) >> (HALVINGS_SHIFT + vec2u(0u, 8u))) & vec2u(0xffu);
  let position = vec2i((at.xy * 256u + at.zw / 256u) >> halvings) - 128;
  let last = vec2i(unpack_pair(brush.last)).xyxy;
  let sides = vec4u(clamp((position >> vec2u(8u)).xyxy + vec4i(0, 0, 1, 1), vec4i(0), last));
  let a = with_alpha(brush, texel_at(entry, brush, sides.xy));
  let b = with_alpha(brush, texel_at(entry, brush, sides.zy));
  let c = with_alpha(brush, texel_at(entry, brush, sides.xw));
  let d = with_alpha(brush, texel_at(entry, brush, sides.zw));

  let far = vec2f(position & vec2i(255));
  let near = 256.0 - far;
  let areas = vec4f(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y);
  let coverage = areas * vec4f(a.a, b.a, c.a, d.a);
  let alpha = coverage.x + coverage.y + coverage.z + coverage.w;
  let weights = Values(select(coverage, areas, alpha <= 0.0));
  let sum = Values(a) * weights.x + Values(b) * weights.y + Values(c) * weights.z + Values(d) * weights.w;
  let colour = quotient(sum, Value(select(alpha, 65536.0, alpha <= 0.0)));
  return vec4f(vec3f(colour.rgb), nearest(alpha * (1.0 / 65536.0)));
}

fn blend_wide(entry: Entry, brush: Brush, s: vec4f, d: vec4f) -> vec4f {
  let blend = blend_of(entry);
  let opacity = Value(brush.opacity);
  let linear_light = has(brush, LINEAR_LIGHT);
  // The blends that pick texels have no alpha to scale: opacity fades each channel to their result.
  if (picks(blend)) {
    let picked = blend_exact(blend, threshold_of(entry), s, d);
    return narrow(lerp(widen(d, linear_light), widen(picked, linear_light), opacity), linear_light);
  }
  var above = widen(s, linear_light);
  above.a = times(above.a, opacity);
  return select(narrow(composite(blend, above, widen(d, linear_light)), linear_light), d, above.a <= 0);
}

fn paint_texel(entry: Entry, brush: Brush, at: vec4u, below: vec4f) -> vec4f {
  var s = vec4f(FULL);
  if (has(brush, LINEAR_FILTER)) {
    s = sample_linear(entry, brush, at);
  } else if (!is_fill(entry)) {
    s = texel_at(entry, brush, at.xy);
  }
  s = with_alpha(brush, modulate(s, brush.colour));
  let d = with_alpha(brush, below);

  let blend = blend_of(entry);
  let exact = picks(blend) || (blend == OVER && !has(brush, LINEAR_LIGHT));
  var result: vec4f;
  if (is_fill(entry) || (exact && Value(brush.opacity) == ONE)) {
    result = blend_exact(blend, threshold_of(entry), s, d);
  } else {
    result = blend_wide(entry, brush, s, d);
  }
  let locked = vec4(has(brush, 1u), has(brush, 2u), has(brush, 4u), has(brush, 8u));
  return quantize(select(result, below, locked));
}

fn paint(entry: Entry, column: Column, rows: u32, texels: ptr<function, Texels>) {
  let brush = brush_of(entry);
  for (var row = 0u; row < ROWS; row++) {
    var at = vec4u(offset_in(entry, column) + vec2u(0u, row), 0u, 0u);
    var inside = has_row(rows, row);
    if (has(brush, MAPPED)) {
      at = map_to_source(brush, at.xy);
      inside &= all(at.xy < unpack_pair(brush.extent));
    }
    if (inside) {
      (*texels)[row] = paint_texel(entry, brush, at, (*texels)[row]);
    }
  }
}
