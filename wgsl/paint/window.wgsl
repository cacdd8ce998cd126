// What every filter's kernel works on. The host copies a rectangle of the surface, with a margin, to
// `input`. An invocation makes one texel of the result, which a patch then lays on the surface.

#include "../shared/values.wgsl"

struct Window {
  input_at: vec2u,
  input_size: vec2i,
  first: vec2i, // where the rectangle starts, from `input_at`
  result_at: vec2u,
  size: vec2u,
  options: u32,
}

@group(0) @binding(0) var<uniform> window: Window;
@group(0) @binding(1) var input: texture_2d<f32>;
// Each kernel says what these are.
@group(0) @binding(2) var<storage> numbers: array<f32>;

// The texels across and down one workgroup.
const FILTER_WIDTH = 32u;
const FILTER_HEIGHT = 4u;

// Window.options.
const WRAPS = 1u;
const HAS_ALPHA = 2u;
const KEEPS_ALPHA = 4u;
const IN_LINEAR_LIGHT = 8u;

fn is_set(option: u32) -> bool {
  return (window.options & option) != 0u;
}

// Where a texel of the rectangle, or beside it, lies in the input. Past that, the edge goes on or the input repeats.
fn in_input(at: vec2i) -> vec2i {
  let moved = window.first + at;
  let clamped = clamp(moved, vec2i(0), window.input_size - 1);
  if (is_set(WRAPS) && any(moved != clamped)) {
    // A multiple of the size comes first, since GPUs differ on the remainder of a negative number.
    return (moved + window.input_size * 1024) % window.input_size;
  }
  return clamped;
}

fn load_input(place: vec2i) -> vec4f {
  return textureLoad(input, window.input_at + vec2u(place), 0);
}
