// The filters, each with its settings.

import { type Signal, signal } from '@preact/signals';
import type { LayerSurface } from 'texpatch/layers';
import {
  blur,
  type FilterOptions,
  hueSaturation,
  invert,
  levels,
  normalsFromHeights,
  sharpen,
} from 'texpatch/paint';
import { type Work, work } from '../document/work.ts';
import { selection } from './selection.ts';
import { tiled } from './settings.ts';
import { maskFor, targetsOf } from './targets.ts';

/** As a slider takes it. */
interface Setting {
  readonly label: string;
  readonly value: Signal<number>;
  readonly min: number;
  readonly max: number;
  readonly unit?: string;
  readonly geometric?: boolean;
}

interface Filter {
  readonly label: string;
  readonly settings: readonly Setting[];
  /** `values` are those of the settings, in order. */
  run(surface: LayerSurface, options: FilterOptions, values: number[]): void;
}

const setting = (
  label: string,
  first: number,
  min: number,
  max: number,
  more?: Partial<Setting>,
): Setting => ({
  label,
  value: signal(first),
  min,
  max,
  ...more,
});

const percent = { unit: '%' };
const radius = (): Setting => setting('Radius', 2, 1, 256, { geometric: true });

export const FILTERS = {
  blur: {
    label: 'Blur',
    settings: [radius()],
    run: (surface, options, [radius]) => blur(surface, { ...options, radius, wrap: tiled.value }),
  },
  sharpen: {
    label: 'Sharpen',
    settings: [radius(), setting('Amount', 1, 0, 8, percent)],
    run: (surface, options, [radius, amount]) =>
      sharpen(surface, { ...options, radius, amount, wrap: tiled.value }),
  },
  levels: {
    label: 'Levels',
    settings: [
      setting('Black', 0, 0, 255),
      setting('White', 255, 0, 255),
      setting('Gamma', 1, 0.1, 10, { ...percent, geometric: true }),
      setting('To black', 0, 0, 255),
      setting('To white', 255, 0, 255),
    ],
    run(surface, options, values) {
      const unit = surface.format.endsWith('float') ? 255 : 1;
      const [black, white, , outputBlack, outputWhite] = values.map((it) => it / unit);
      levels(surface, { ...options, black, white, gamma: values[2], outputBlack, outputWhite });
    },
  },
  hue: {
    label: 'Hue and saturation',
    settings: [
      setting('Hue', 0, -180, 180, { unit: '°' }),
      setting('Saturation', 0, -1, 1, percent),
      setting('Lightness', 0, -1, 1, percent),
    ],
    run: (surface, options, [hue, saturation, lightness]) =>
      hueSaturation(surface, { ...options, hue, saturation, lightness }),
  },
  invert: { label: 'Invert', settings: [], run: (surface, options) => invert(surface, options) },
  normals: {
    label: 'Normals from heights',
    settings: [setting('Strength', 16, 1, 256, { geometric: true })],
    run: (surface, options, [strength]) =>
      normalsFromHeights(surface, {
        ...options,
        strength,
        wrap: tiled.value,
        normalFormat: work.value?.material.value.shell?.set.normalFormat,
      }),
  },
} satisfies Record<string, Filter>;

export const filterName = signal<keyof typeof FILTERS>('blur');
export const filterOpacity = signal(1);

/** Filters the selection, or without one the whole layer. */
export function applyFilter(current: Work): void {
  const { settings, run }: Filter = FILTERS[filterName.value];
  current.step(() => {
    for (const target of targetsOf(current, current.material.value, {})) {
      const { surface, channels } = target;
      const options = {
        rect: selection.value?.boundsOn(surface),
        mask: maskFor(target),
        opacity: filterOpacity.value,
        // Naming alpha would make some filters change it.
        channels:
          channels === 'rgba'
            ? undefined
            : filterName.value === 'blur'
              ? channels
              : channels?.replace('a', ''),
      };
      if (options.channels !== '')
        run(
          surface,
          options,
          settings.map(({ value }) => value.value),
        );
    }
  });
}
