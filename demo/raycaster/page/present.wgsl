// Draws a frame on a canvas of the same size, texel for pixel.

@group(0) @binding(0) var frame: texture_2d<f32>;

// One triangle that covers the canvas.
@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4 - 1, 0, 1);
}

@fragment
fn pixel(@builtin(position) position: vec4f) -> @location(0) vec4f {
  return textureLoad(frame, vec2u(position.xy), 0);
}
