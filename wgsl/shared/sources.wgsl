// The texture units that one dispatch reads from: atlas pages, large sources or other surfaces.

@group(0) @binding(6) var source_0: texture_2d<f32>;
@group(0) @binding(7) var source_1: texture_2d<f32>;
@group(0) @binding(8) var source_2: texture_2d<f32>;
@group(0) @binding(9) var source_3: texture_2d<f32>;

const UNITS = 4u;
// Most dispatches have one source, and their pipeline has no branch here.
override SEVERAL_SOURCES: bool;

fn load_source(unit: u32, at: vec2u) -> vec4f {
  if (!SEVERAL_SOURCES || unit == 0u) {
    return textureLoad(source_0, at, 0);
  }
  switch (unit) {
    case 1u: { return textureLoad(source_1, at, 0); }
    case 2u: { return textureLoad(source_2, at, 0); }
    default: { return textureLoad(source_3, at, 0); }
  }
}
