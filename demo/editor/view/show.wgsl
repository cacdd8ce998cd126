// Draws one pane of the flat view: an instance is a rectangle of the canvas that shows one texture.
// Texels are loaded and not sampled, because 32-bit floats cannot be filtered on every device.

struct ViewUniforms {
  canvas: vec2f, // in pixels
  checker: f32, // the side of a square, in pixels
  grid: f32, // the strength of the lines between texels
  channel: f32, // the one to show as grey, or −1 for the colour
  gain: f32, // multiplies linear texels; 0 if they are sRGB already
}

struct Pane {
  @location(0) pixels: vec4f, // x, y, width, height
  @location(1) mapping: vec4f, // the texel position at that corner, and the texels per pixel
}

struct Fragment {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) corner: vec2f,
  @location(1) @interpolate(flat, either) mapping: vec4f,
}

@group(0) @binding(0) var<uniform> uniforms: ViewUniforms;
@group(0) @binding(1) var texels: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) index: u32, pane: Pane) -> Fragment {
  let pixel = pane.pixels.xy + pane.pixels.zw * vec2f(vec2u(index & 1u, index >> 1u));
  let clip = (pixel / uniforms.canvas * 2.0 - 1.0) * vec2f(1.0, -1.0);
  return Fragment(vec4f(clip, 0.0, 1.0), pane.pixels.xy, pane.mapping);
}

fn load(at: vec2f) -> vec4f {
  return textureLoad(texels, vec2u(clamp(at, vec2f(0.0), vec2f(textureDimensions(texels) - 1u))), 0);
}

// The mean over a pixel. Magnified texels keep sharp edges, and all have the same apparent size.
fn mean(at: vec2f, step: vec2f) -> vec4f {
  let reach = min(step, vec2f(1.0));
  let start = at - reach / 2.0;
  let first = floor(start);
  let beyond = saturate((start + reach - first - 1.0) / reach);
  let upper = mix(load(first), load(first + vec2f(1.0, 0.0)), beyond.x);
  let lower = mix(load(first + vec2f(0.0, 1.0)), load(first + 1.0), beyond.x);
  return mix(upper, lower, beyond.y);
}

fn to_srgb(light: vec3f) -> vec3f {
  return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

@fragment
fn show(in: Fragment) -> @location(0) vec4f {
  let step = in.mapping.zw;
  let at = in.mapping.xy + (in.position.xy - in.corner) * step;
  var texel = mean(at, step);
  if (uniforms.gain > 0.0) {
    texel = vec4f(to_srgb(saturate(texel.rgb * uniforms.gain)), texel.a);
  }
  texel = saturate(texel);

  let square = vec2u(in.position.xy / uniforms.checker);
  let backdrop = vec3f(select(0.3, 0.38, (square.x + square.y) % 2u == 0u));
  var colour = mix(backdrop, texel.rgb, texel.a);
  if (uniforms.channel >= 0.0) {
    colour = vec3f(texel[u32(uniforms.channel)]);
  }
  if (any(fract(at) < step)) {
    colour = mix(colour, vec3f(select(1.0, 0.0, colour.g > 0.3)), uniforms.grid);
  }
  return vec4f(colour, 1.0);
}
