// Lays a frame's dabs on a stroke's coverage, and shows the paint through it.
//
// An invocation owns one texel. It walks its tile's dabs in order, and builds up the texel's coverage.
// If that has grown, it blends the paint onto the texel of the stroke's start, and stores the result.
// So the surface is never read, and rounding to its format never adds up.

#include "../shared/blend_texel.wgsl"

struct Stroke {
  brush: u32,       // the index of the paint's brush, which has its colour and the stroke's opacity
  mode: u32,        // the paint's blend and threshold, as in an Entry
  first_fresh: u32, // the slots from this one on have no coverage yet
}

@group(0) @binding(4) var<uniform> stroke: Stroke;
// By slot, and then by row: the bits of a Value.
@group(0) @binding(5) var<storage, read_write> coverage: array<u32>;
@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;
// Three textures with the same slots. The paint's is not read if its brush is SOLID, nor the mask's unless MASKED.
@group(0) @binding(12) var start_tiles: texture_2d<f32>;
@group(0) @binding(13) var paint_tiles: texture_2d<f32>;
@group(0) @binding(14) var mask_tiles: texture_2d<f32>;

override IMAGE_TIP: bool;

struct Dab {
  strength: Value,
  // The share of the texel that lies within the dab's outline. Coverage builds up to this and no further,
  // so that an edge stays smooth however many dabs cross it.
  inside: Value,
}

// The brush maps the dab's square to 0 … 1. Its `reach` has the widths of the antialiased rim and of the
// soft edge, as shares of the radius. Its red is less than ONE for a dab that is thinner than a texel.
fn round_dab(brush: Brush, offset: vec2u) -> Dab {
  let at = map_offset(brush, offset);
  let from_centre = min(vec2f(abs(vec2i(at.fraction >> vec2u(16u)) - 32768) * 2), vec2f(65535.0));
  let u = share_value(from_centre.x);
  let v = share_value(from_centre.y);
  let depth = select(ONE - root(min(times(u, u) + times(v, v), ONE)), 0, any(at.whole != vec2i()));
  let t = select(ratio(depth, Value(brush.reach.y)), 0, depth <= 0);
  let squared = times(t, t);
  let smoothed = squared + 2 * times(squared, ONE - t);
  return Dab(min(smoothed, ONE), times(ratio(depth, Value(brush.reach.x)), Value(brush.colour.r)));
}

fn image_dab(entry: Entry, brush: Brush, offset: vec2u) -> Dab {
  var share: f32;
  let texel = sample_covered(entry, brush, offset, &share);
  return Dab(clamp(widen(texel, false).a, 0, ONE), select(ONE, share_value(share), share < 65536.0));
}

// a · b. Fixed point is rounded up, so that the faintest flow still gets to full coverage.
fn times_up(a: Value, b: Value) -> Value {
  let product = times(a, b);
  return product + Value(product * ONE < a * b && FULL > 1.0);
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = column_at(group, thread);
  let at = column.saved_at;
  let place = (at.x / TILE * SLOT_ROWS * TILE + at.y) * TILE + at.x % TILE;
  let fresh = place >= stroke.first_fresh * TILE * TILE;
  let before = select(bitcast<Value>(coverage[place]), 0, fresh);

  var covered = before;
  let end = column.end;
  for (var index = column.first; index < end; index++) {
    let entry = list[index];
    if (covered < ONE && touches(entry, column)) {
      let brush = brushes[entry.source];
      var dab: Dab;
      if (IMAGE_TIP) {
        dab = image_dab(entry, brush, offset_in(entry, column));
      } else {
        dab = round_dab(brush, offset_in(entry, column));
      }
      covered += times_up(max(dab.inside, covered) - covered, times(dab.strength, Value(brush.opacity)));
    }
  }
  if (fresh || covered != before) {
    coverage[place] = bitcast<u32>(covered);
  }
  if (covered == before) {
    return;
  }

  var colouring = brushes[stroke.brush];
  var weight = times(Value(colouring.opacity), covered);
  if (has(colouring, MASKED)) {
    weight = masked(weight, textureLoad(mask_tiles, at, 0));
  }
  if (weight > 0) {
    colouring.opacity = f32(weight);
    let sampled = select(to_texel(textureLoad(paint_tiles, at, 0)), vec4f(FULL), has(colouring, SOLID));
    let below = to_texel(textureLoad(start_tiles, at, 0));
    let result = blend_texel(Entry(0u, 0u, 0u, stroke.mode), colouring, sampled, below, 65536.0);
    textureStore(surface, column.top, to_stored(result));
  }
}
