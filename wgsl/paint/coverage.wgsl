// What the kernels of strokes share. An invocation owns one texel, and builds up its coverage dab by dab.
// If that has grown, it blends the paint onto the texel of the stroke's start, and stores the result.
// So the surface is never read, and rounding to its format never adds up.

#include "../shared/blend_texel.wgsl"

struct Stroke {
  brush: u32,       // the index of the paint's brush, which has its colour and the stroke's opacity
  mode: u32,        // the paint's blend and threshold, as in an Entry
  first_fresh: u32, // the slots from this one on have no coverage yet
  dither: u32,      // for a smudge, an odd number that differs from dab to dab; otherwise 0
  page: u32,        // what takes the pair of a place in the texture to that on the surface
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

// A smoothstep over the soft edge of a round dab, at this depth within its outline.
fn falloff(depth: Value, softness: Value) -> Value {
  let t = select(ratio(depth, softness), 0, depth <= 0);
  let squared = times(t, t);
  return min(squared + 2 * times(squared, ONE - t), ONE);
}

// Fixed point is rounded up, so that the faintest flow still gets to full coverage.
fn build_up(covered: Value, dab: Dab, flow: Value) -> Value {
  let room = max(dab.inside, covered) - covered;
  let share = times(dab.strength, flow);
  let gain = times(room, share);
  return covered + gain + Value(gain * ONE < room * share && FULL > 1.0);
}

fn coverage_index(column: Column) -> u32 {
  let at = column.saved_at;
  return (at.x / TILE * SLOT_ROWS * TILE + at.y) * TILE + at.x % TILE;
}

fn is_fresh(column: Column) -> bool {
  return coverage_index(column) >= stroke.first_fresh * TILE * TILE;
}

fn coverage_of(column: Column) -> Value {
  return select(bitcast<Value>(coverage[coverage_index(column)]), 0, is_fresh(column));
}

// Fades one texel of bytes to another, and rounds by chance. A smudge rounds after every dab, and rounding
// to nearest would carry a faint trail on for ever.
fn dithered(brush: Brush, at: vec2u, below: vec4f, above: vec4f, weight: Value) -> vec4f {
  let d = widen(below, false);
  let s = widen(above, false);
  var bits = (pack_pair(at) + stroke.page) * 0x9e3779b9u + stroke.dither;
  bits = (bits ^ (bits >> 16u)) * 0x21f0aaadu;
  let mixed = select(fade(d, s, weight), lerp(d, s, weight), has(brush, NO_ALPHA));
  return vec4f((vec4u(mixed) + (bits >> 16u) % 257u) / 257u);
}

fn show(column: Column, before: Value, covered: Value) {
  if (is_fresh(column) || covered != before) {
    coverage[coverage_index(column)] = bitcast<u32>(covered);
  }
  if (covered == before) {
    return;
  }
  let at = column.saved_at;
  var brush = brushes[stroke.brush];
  var weight = times(Value(brush.opacity), covered);
  if (has(brush, MASKED)) {
    weight = masked(weight, textureLoad(mask_tiles, at, 0));
  }
  if (weight <= 0) {
    return;
  }
  var sampled = select(to_texel(textureLoad(paint_tiles, at, 0)), vec4f(FULL), has(brush, SOLID));
  let below = to_texel(textureLoad(start_tiles, at, 0));
  if (BLEND == MIXED && FULL > 1.0 && stroke.dither != 0u) {
    sampled = dithered(brush, column.top, below, sampled, weight);
    weight = ONE;
  }
  brush.opacity = f32(weight);
  let result = blend_texel(Entry(0u, 0u, 0u, stroke.mode), brush, sampled, below, 65536.0);
  textureStore(surface, column.top, to_stored(result));
}
