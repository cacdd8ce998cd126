// A pair is x and y in 16 bits each, x in the low half.
fn unpack_pair(pair: u32) -> vec2u {
  return vec2u(pair & 0xffffu, pair >> 16u);
}

fn pack_pair(pair: vec2u) -> u32 {
  return pair.x | (pair.y << 16u);
}

fn unpack_signed_pair(pair: u32) -> vec2i {
  return bitcast<vec2i>(vec2u(pair << 16u, pair)) >> vec2u(16u);
}
