// What a patch with a brush shows at a texel: the map to its source, and the filter.

#include "styles.wgsl"

// A position in texels. Each fraction has 32 bits.
struct Point {
  whole: vec2i,
  fraction: vec2u,
}

// Texels and their weights, which add up to 65536 at most.
struct Sum {
  plain: vec4f,
  weight: f32,
  // Weighted by alpha too, so that clear texels do not darken an edge. The fourth value is that weight.
  by_alpha: Values,
}

// Where a brush maps the texel at an offset below 2¹⁵. Fractions are summed in halves, so that no carry is lost.
fn map_offset(brush: Brush, offset: vec2u) -> Point {
  let mask = vec2u(0xffffu);
  let half = vec2u(16u);
  let low = (brush.origin.zw & mask) + (brush.across.zw & mask) * offset.x + (brush.down.zw & mask) * offset.y;
  let high = (brush.origin.zw >> half) + (brush.across.zw >> half) * offset.x + (brush.down.zw >> half) * offset.y + (low >> half);
  let whole = brush.origin.xy + brush.across.xy * offset.x + brush.down.xy * offset.y + (high >> half);
  return Point(vec2i(whole), (high << half) | (low & mask));
}

// Moves a mapped point by eighths of a surface texel, with 16 bits of fraction.
fn nudge(brush: Brush, at: Point, eighths: vec2i) -> Point {
  let half = vec2u(16u);
  let across = vec2i((brush.across.xy << half) | (brush.across.zw >> half));
  let down = vec2i((brush.down.xy << half) | (brush.down.zw >> half));
  let moved = vec2i(at.fraction >> half) + ((across * eighths.x + down * eighths.y) >> vec2u(3u));
  return Point(at.whole + (moved >> half), vec2u(moved) << half);
}

// Clamped to the patch's source, so that nothing bleeds in from beside it.
fn texel_at(entry: Entry, brush: Brush, at: vec2i) -> vec4f {
  let offset = select(at, clamp(at, vec2i(0), vec2i(unpack_pair(brush.extent)) - 1), has(brush, MAPPED));
  let loaded = to_texel(load_source(unit_of(entry), unpack_pair(brush.source_at) + vec2u(offset)));
  let texel = select(loaded, nearest(loaded), has(brush, CLAMPED));
  let grey = select(texel, vec4f(texel.rrr, FULL), has(brush, AS_GRAY));
  return select(grey, vec4f(vec3f(FULL), texel.r), has(brush, AS_COVERAGE));
}

// How much of a surface texel a source texel covers.
fn alpha_of(brush: Brush, texel: vec4f) -> f32 {
  return select(texel.a, FULL, has(brush, NO_ALPHA) && !has(brush, COVERS));
}

// Infinities and NaNs are left out, so that they do not spread.
fn accumulate(brush: Brush, sum: ptr<function, Sum>, texel: vec4f, weight: f32) {
  if (is_finite(texel)) {
    (*sum).plain += texel * weight;
    (*sum).weight += weight;
    (*sum).by_alpha += weigh(texel, weight * alpha_of(brush, texel), has(brush, LINEAR_LIGHT));
  }
}

// Where all the texels are clear, their plain colour is kept.
fn mean_of(brush: Brush, sum: Sum, total: f32) -> vec4f {
  let clear = sum.by_alpha.a <= 0;
  let colour = quotient(select(sum.by_alpha, Values(sum.plain), clear), select(sum.by_alpha.a, Value(total), clear));
  // On 8 bits a filter's weights add up to a power of two, which floats divide by exactly.
  let alpha = select(f32(quotient(Values(sum.plain), Value(total)).a), nearest(sum.plain / 65536.0).a, total == 65536.0);
  let encoded = has(brush, LINEAR_LIGHT) && !clear;
  let mean = select(vec4f(colour), narrow(colour, encoded), encoded);
  return select(vec4f(mean.rgb, alpha), vec4f(), total <= 0.0);
}

// Along one axis, the shares in 256ths that a box takes from three texels in a row. They start with
// the one before the box's centre, unless the fourth value is 1: then with the one under it.
fn box_weights(fraction: Value, reach: Value) -> vec4f {
  // If every box of the batch is one texel wide, the same shares need no division.
  if ((FLAGS & (SHRINKS | ANTIALIAS)) == 0u) {
    let past_centre = f32(fraction >= 32768);
    let second = f32(fraction) / 256.0 + 128.0 - 256.0 * past_centre;
    return vec4f(256.0 - second, second, 0.0, past_centre);
  }
  let ends = Values(reach - min(fraction, reach), max(fraction + reach, 65536) - 65536, 0, 0);
  let shares = vec4f(quotient(ends * 128, reach)).xy;
  let middle = 256.0 - shares.x - shares.y;
  return select(vec4f(middle, shares.y, 0.0, 1.0), vec4f(shares.x, middle, shares.y, 0.0), shares.x > 0.0);
}

// The mean of a box of the source. One texel wide, that is the usual bilinear filter.
fn sample_linear(entry: Entry, brush: Brush, at: Point) -> vec4f {
  let fraction = filter_fraction(at.fraction, has(brush, SHRINKS | ANTIALIAS));
  let across = box_weights(fraction.x, Value(brush.reach.x));
  let down = box_weights(fraction.y, Value(brush.reach.y));
  let first = at.whole - 1 + vec2i(vec2f(across.w, down.w));
  let taps = select(2, 3, (FLAGS & SHRINKS) != 0u);
  var sum: Sum;
  for (var y = 0; y < taps && (y < 2 || down.z > 0.0); y++) {
    for (var x = 0; x < taps; x++) {
      accumulate(brush, &sum, texel_at(entry, brush, first + vec2i(x, y)), across[x] * down[y]);
    }
  }
  return mean_of(brush, sum, select(65536.0, sum.weight, FULL == 1.0));
}

fn sample_at(entry: Entry, brush: Brush, at: Point) -> vec4f {
  if (has(brush, LINEAR_FILTER)) {
    return sample_linear(entry, brush, at);
  }
  return texel_at(entry, brush, at.whole);
}

// A point in 1024ths of a texel.
fn in_1024ths(at: Point) -> vec2i {
  return at.whole * 1024 + vec2i(at.fraction >> vec2u(22u));
}

// An antialiased texel, and the share of it, in 65536ths, that the patch covers. Each of its sixteen
// sub-texels adds the part that lies within the patch's `outline`. A small patch takes a sample at each
// too, because one sample would not keep its total alpha.
fn sample_covered(entry: Entry, brush: Brush, offset: vec2u, share: ptr<function, f32>) -> vec4f {
  let outline = brushes[entry.source + 1u];
  let size = vec2i(vec2u(outline.source_at, outline.extent));
  let centre = map_offset(outline, offset);
  let from_edge = min(in_1024ths(centre), size - in_1024ths(centre));
  let at = map_offset(brush, offset);
  let each = has(brush, SUPERSAMPLE);
  // No sub-texel reaches further than half a unit from the centre.
  let count = select(select(16, 1, !each && all(from_edge >= vec2i(520))), 0, any(from_edge < vec2i(-520)));

  var sum: Sum;
  var texel: vec4f;
  *share = 0.0;
  for (var i = 0; i < count; i++) {
    let eighths = vec2i(i & 3, i >> 2u) * 2 - 3;
    let inner = in_1024ths(nudge(outline, centre, eighths));
    let sides = max(min(inner + 128, size) - max(inner - 128, vec2i(0)), vec2i(0));
    let weight = f32((sides.x * sides.y) >> select(4u, 0u, count == 1));
    *share += weight;
    if (each || i == 0) {
      texel = sample_at(entry, brush, nudge(brush, at, eighths * i32(each)));
    }
    accumulate(brush, &sum, texel, weight);
  }
  return mean_of(brush, sum, sum.weight);
}
