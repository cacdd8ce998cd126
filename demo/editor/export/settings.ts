// What an export writes, and where.

import { computed, signal } from '@preact/signals';
import { stemOf } from '../common/text.ts';
import type { Work } from '../document/work.ts';

export const TYPES = {
  glb: { label: 'GLB', holds: 'model', extension: 'glb' },
  png: { label: 'PNG', holds: 'map', extension: 'png' },
  jpeg: { label: 'JPEG', holds: 'map', extension: 'jpg' },
  webp: { label: 'WebP', holds: 'map', extension: 'webp' },
  tga: { label: 'TGA', holds: 'map', extension: 'tga' },
  hdr: { label: 'HDR', holds: 'map', extension: 'hdr' },
  exr: { label: 'EXR', holds: 'map', extension: 'exr' },
  ora: { label: 'OpenRaster', holds: 'layers', extension: 'ora' },
  psd: { label: 'PSD', holds: 'layers', extension: 'psd' },
} as const;

export type ExportType = keyof typeof TYPES;

export const exportType = signal<ExportType>('png');
export const exportName = signal('');
/** Of a PNG. */
export const exportBits = signal<8 | 16>(8);
export const qualities = { jpeg: signal(0.9), webp: signal(1) };

/** A file that the user has chosen, which later exports of that type and content overwrite. */
export const inPlace = signal<{ handle: FileSystemFileHandle; content: string } | undefined>(
  undefined,
);

/** As typed, with or without an extension. */
export const fileName = computed(() => {
  const known = Object.values(TYPES).map(({ extension }) => extension);
  const stem = exportName.value
    .trim()
    .replace(new RegExp(`\\.(${known.join('|')}|jpeg)$`, 'i'), '');
  return `${stem || 'Untitled'}.${TYPES[exportType.value].extension}`;
});

/** Tells apart what two exports of a work would hold. */
export const contentOf = ({ material, map }: Work): string =>
  exportType.value === 'glb' ? 'glb' : `${exportType.value} ${material.value.name} ${map.value}`;

export function resetExport({ basis, model, depth }: Work): void {
  const layered = basis.name.match(/\.(ora|psd)$/i)?.[1].toLowerCase() as ExportType | undefined;
  exportType.value = model ? 'glb' : (layered ?? 'png');
  exportName.value = stemOf(basis.name);
  exportBits.value = depth === '8-bit' ? 8 : 16;
  inPlace.value = undefined;
}
