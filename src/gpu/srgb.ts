let table: Uint32Array<ArrayBuffer> | undefined;

function light(byte: number): number {
  const value = byte / 255;
  return 65535 * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
}

/** For value_fixed.wgsl: each byte's light, and then the least light that rounds to each byte. */
export function srgbTable(): Uint32Array<ArrayBuffer> {
  table ??= Uint32Array.from({ length: 512 }, (_, i) =>
    i < 256 ? Math.round(light(i)) : Math.max(0, Math.ceil(light(i - 256.5))),
  );
  return table;
}
