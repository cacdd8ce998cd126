import type { Blend } from 'texpatch';

const NAMES: Readonly<Record<Blend, string>> = {
  over: 'Over (normal)',
  replace: 'Replace',
  threshold: 'Threshold',
  cutout: 'Cutout',
  erase: 'Erase',
  add: 'Add',
  multiply: 'Multiply',
  screen: 'Screen',
  overlay: 'Overlay',
  darken: 'Darken',
  lighten: 'Lighten',
  'color-dodge': 'Colour dodge',
  'color-burn': 'Colour burn',
  'hard-light': 'Hard light',
  'soft-light': 'Soft light',
  difference: 'Difference',
  exclusion: 'Exclusion',
  subtract: 'Subtract',
  'linear-dodge': 'Linear dodge',
  hue: 'Hue',
  saturation: 'Saturation',
  color: 'Colour',
  luminosity: 'Luminosity',
  atop: 'Keep alpha',
  'normal-map': 'Add normals',
};

/** Explains the blends that other editors do not have. */
export const BLEND_HINTS: Readonly<Partial<Record<Blend, string>>> = {
  replace: "The stamp's whole rectangle replaces the texels, alpha too.",
  threshold:
    "Where the stamp's alpha reaches the threshold, the colour stays and takes that alpha. Elsewhere the stamp replaces it.",
  cutout: 'The stamp replaces the texels where its alpha reaches the threshold.',
};

export const STAMP_BLENDS = Object.entries(NAMES) as [Blend, string][];

/** Those that a soft tip can fade in. The eraser is a tool of its own. */
export const BRUSH_BLENDS = STAMP_BLENDS.filter(
  ([blend]) => !['replace', 'threshold', 'cutout', 'erase'].includes(blend),
);
