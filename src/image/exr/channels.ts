// A file may have any number of channels, with any names. An image takes up to four of one layer.

import { type Channel, layerOf, roleOf } from './layout.ts';

export interface Choice {
  /** The channels for red, green, blue and alpha. A grey one is the first three. */
  readonly rgba: readonly (Channel | undefined)[];
  readonly grey: Channel | undefined;
}

const hasRole = (channel: Channel, roles: string): boolean =>
  [...roles].includes(roleOf(channel).toUpperCase());

/** Prefers the layer with no name, and then the first that has colour. */
export function chooseChannels(all: readonly Channel[]): Choice {
  const first =
    all.find((channel) => !layerOf(channel) && hasRole(channel, 'RGBY')) ??
    all.find((channel) => hasRole(channel, 'RGB')) ??
    all[0];
  const layer = all.filter((channel) => layerOf(channel) === layerOf(first));
  const find = (role: string): Channel | undefined => layer.find((it) => hasRole(it, role));
  const alpha = layer.length > 1 ? find('A') : undefined;

  const [colours, axes] = [[...'RGB'].map(find), [...'XYZ'].map(find)];
  if (colours.filter(Boolean).length > 1) return { rgba: [...colours, alpha], grey: undefined };
  if (axes[0] && axes[1]) return { rgba: [...axes, alpha], grey: undefined };
  const grey = find('Y') ?? find('RGB') ?? layer.find((channel) => channel !== alpha);
  return { rgba: [grey, grey, grey, alpha], grey };
}
