// What a blend gives in double precision, with no rounding on the way. It is written from W3C Compositing
// and Blending Level 1 and the sRGB curve, in the specification's notation, and imports nothing, so that
// it cannot share a mistake with the reference or the kernels. All values run from 0 to 1.

const multiply = (Cb, Cs) => Cb * Cs;
const screen = (Cb, Cs) => Cb + Cs - Cb * Cs;
const hardLight = (Cb, Cs) => (Cs <= 0.5 ? multiply(Cb, 2 * Cs) : screen(Cb, 2 * Cs - 1));
const D = (Cb) => (Cb <= 0.25 ? ((16 * Cb - 12) * Cb + 4) * Cb : Math.sqrt(Cb));
const normal = (_, Cs) => Cs;

/** The separable blend functions B(Cb, Cs). */
const MIXING = {
  multiply,
  screen,
  overlay: (Cb, Cs) => hardLight(Cs, Cb),
  darken: Math.min,
  lighten: Math.max,
  'color-dodge': (Cb, Cs) => (Cb === 0 ? 0 : Cs === 1 ? 1 : Math.min(1, Cb / (1 - Cs))),
  'color-burn': (Cb, Cs) => (Cb === 1 ? 1 : Cs === 0 ? 0 : 1 - Math.min(1, (1 - Cb) / Cs)),
  'hard-light': hardLight,
  'soft-light': (Cb, Cs) =>
    Cs <= 0.5 ? Cb - (1 - 2 * Cs) * Cb * (1 - Cb) : Cb + (2 * Cs - 1) * (D(Cb) - Cb),
  difference: (Cb, Cs) => Math.abs(Cb - Cs),
  exclusion: (Cb, Cs) => Cb + Cs - 2 * Cb * Cs,
};

const Lum = ([r, g, b]) => 0.3 * r + 0.59 * g + 0.11 * b;
const Sat = (C) => Math.max(...C) - Math.min(...C);
const SetSat = (C, s) => C.map((it) => (Sat(C) > 0 ? ((it - Math.min(...C)) * s) / Sat(C) : 0));

function ClipColor(C) {
  const [L, n, x] = [Lum(C), Math.min(...C), Math.max(...C)];
  if (n < 0 && L > n) return C.map((it) => L + ((it - L) * L) / (L - n));
  return x > 1 && x > L ? C.map((it) => L + ((it - L) * (1 - L)) / (x - L)) : C;
}

const SetLum = (C, l) => ClipColor(C.map((it) => it + l - Lum(C)));

/** Adds the x and y of two vectors and multiplies their z. A detail of `flat` leans nowhere. */
function whiteout(Cb, Cs, flat) {
  const [x, y] = [0, 1].map((i) => 2 * Cb[i] - 1 + 2 * (Cs[i] - flat));
  const vector = [x, y, (2 * Cb[2] - 1) * (2 * Cs[2] - 1)];
  return vector.map((it) => (it / Math.hypot(...vector) + 1) / 2);
}

/** B(Cb, Cs) on whole colours: the non-separable modes, and three as docs/results.md defines them. */
const WHOLE = {
  hue: (Cb, Cs) => SetLum(SetSat(Cs, Sat(Cb)), Lum(Cb)),
  saturation: (Cb, Cs) => SetLum(SetSat(Cb, Sat(Cs)), Lum(Cb)),
  color: (Cb, Cs) => SetLum(Cs, Lum(Cb)),
  luminosity: (Cb, Cs) => SetLum(Cb, Lum(Cs)),
  subtract: (Cb, Cs) => Cb.map((it, i) => Math.max(it - Cs[i], 0)),
  'linear-dodge': (Cb, Cs, bytes) => Cb.map((it, i) => Math.min(it + Cs[i], bytes ? 1 : Infinity)),
  'normal-map': (Cb, Cs, bytes) => whiteout(Cb, Cs, bytes ? 128 / 255 : 0.5),
};

/** The Porter-Duff fractions [Fa, Fb] of source-over, destination-out, lighter and source-atop. */
const OPERATORS = {
  over: (as) => [1, 1 - as],
  erase: (as) => [0, 1 - as],
  add: () => [1, 1],
  atop: (as, ab) => [ab, 1 - as],
};

/** texpatch's own blends, as docs/results.md defines them. */
const SELECTING = {
  replace: (source) => source,
  threshold: (source, backdrop, high) => (high ? [...backdrop.slice(0, 3), source[3]] : source),
  cutout: (source, backdrop, high) => (high ? source : backdrop),
};

const toLinear = (C) => (C <= 0.04045 ? C / 12.92 : ((C + 0.055) / 1.055) ** 2.4);
const toSrgb = (L) => (L <= 0.0031308 ? 12.92 * L : 1.055 * L ** (1 / 2.4) - 0.055);
const onColour = (curve, [r, g, b, a]) => [curve(r), curve(g), curve(b), a];

/** The general formula for compositing and blending. Under a result alpha of 0 it gives no colour. */
function composite(blend, source, backdrop, opacity, bytes) {
  const [as, ab] = [source[3] * opacity, backdrop[3]];
  const [Fa, Fb] = (OPERATORS[blend] ?? OPERATORS.over)(as, ab);
  const whole = WHOLE[blend]?.(backdrop.slice(0, 3), source.slice(0, 3), bytes);
  const B = MIXING[blend] ?? normal;
  const ao = Math.min(as * Fa + ab * Fb, 1);
  const Co = (i) => {
    const Cb = backdrop[i];
    const Cs = (1 - ab) * source[i] + ab * (whole?.[i] ?? B(Cb, source[i]));
    return ao === 0 ? Cb : (as * Fa * Cs + ab * Fb * Cb) / ao;
  };
  return [Co(0), Co(1), Co(2), ao];
}

/** From one texel towards another: each channel by itself, or in premultiplied colour unless that is clear. */
function fade(from, to, t, premultiplied) {
  const mix = (a, b) => (1 - t) * a + t * b;
  const alpha = mix(from[3], to[3]);
  const channel = (i) =>
    premultiplied && alpha > 0
      ? mix(from[i] * from[3], to[i] * to[3]) / alpha
      : mix(from[i], to[i]);
  return [channel(0), channel(1), channel(2), alpha];
}

/** One straight-alpha RGBA texel on another. The colour of `add` is not clamped. `bytes` says that the surface has 8 bits. */
export function blendTexel(texel, below, { blend, threshold, opacity = 1, tint, space, bytes }) {
  const tinted = tint ? texel.map((value, i) => value * tint[i]) : texel;
  const linear = space === 'linear';
  const source = linear ? onColour(toLinear, tinted) : tinted;
  const backdrop = linear ? onColour(toLinear, below) : below;
  const selected = SELECTING[blend]?.(source, backdrop, source[3] >= threshold);
  const result = selected
    ? fade(backdrop, selected, opacity, blend === 'cutout')
    : composite(blend, source, backdrop, opacity, bytes);
  return linear ? onColour(toSrgb, result) : result;
}
