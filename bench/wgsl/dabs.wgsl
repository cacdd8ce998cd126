// A round dab an instance, as a strip of two triangles. The pipeline's fixed function blends it.

override WIDTH: f32;
override HEIGHT: f32;
override RED: f32;
override GREEN: f32;
override BLUE: f32;
override HARDNESS: f32;

struct Corner {
  @builtin(position) position: vec4f,
  // In radii.
  @location(0) from_centre: vec2f,
  @location(1) @interpolate(flat, either) flow: f32,
}

// A dab is its centre, its size and its flow.
@vertex
fn place(@builtin(vertex_index) index: u32, @location(0) dab: vec4f) -> Corner {
  let from_centre = 2.0 * vec2f(vec2u(index & 1u, index >> 1u)) - 1.0;
  let at = (dab.xy + from_centre * dab.z / 2.0) / vec2f(WIDTH, HEIGHT);
  return Corner(vec4f(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0, 1.0), from_centre, dab.w);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
  let strength = 1.0 - smoothstep(HARDNESS, 1.0, length(corner.from_centre));
  return vec4f(RED, GREEN, BLUE, strength * corner.flow);
}
