import type { Blend } from 'texpatch';

/** Grouped as in other editors: those that darken, lighten, add contrast, compare, and take a component. */
const NAMES: Readonly<Record<Blend, string>> = {
  over: 'Over (normal)',
  atop: 'Over, keeping alpha',
  replace: 'Replace',
  threshold: 'Threshold',
  cutout: 'Cutout',
  erase: 'Erase',
  darken: 'Darken',
  multiply: 'Multiply',
  'color-burn': 'Colour burn',
  lighten: 'Lighten',
  screen: 'Screen',
  'color-dodge': 'Colour dodge',
  'linear-dodge': 'Linear dodge',
  add: 'Add',
  overlay: 'Overlay',
  'soft-light': 'Soft light',
  'hard-light': 'Hard light',
  difference: 'Difference',
  exclusion: 'Exclusion',
  subtract: 'Subtract',
  hue: 'Hue',
  saturation: 'Saturation',
  color: 'Colour',
  luminosity: 'Luminosity',
  'normal-map': 'Add normals',
};

/** Explains the blends that other editors do not have. */
export const BLEND_HINTS: Readonly<Partial<Record<Blend, string>>> = {
  atop: 'The stamp shows only where there is paint already. Alpha does not change.',
  replace: "The stamp's whole rectangle replaces the texels, alpha too.",
  threshold:
    "Where the stamp's alpha reaches the threshold, the colour stays and takes that alpha. Elsewhere the stamp replaces it.",
  cutout: 'The stamp replaces the texels where its alpha reaches the threshold.',
  add: 'Colours add, and so do alphas. Linear dodge adds only the colours.',
  'normal-map': "For a normal map: the stamp's normals add their detail to those below.",
};

export const STAMP_BLENDS = Object.entries(NAMES) as [Blend, string][];

/** Those that suit one colour under a soft tip. The eraser is a tool of its own. */
export const BRUSH_BLENDS = STAMP_BLENDS.filter(
  ([blend]) => !['replace', 'threshold', 'cutout', 'erase', 'normal-map'].includes(blend),
);
