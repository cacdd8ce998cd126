import type { Size } from './geometry.ts';

const UNITS = ['KiB', 'MiB', 'GiB'];

export function bytesText(bytes: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log2(bytes) / 10), 1), UNITS.length);
  const amount = bytes / 1024 ** power;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${UNITS[power - 1]}`;
}

export const sizeText = ({ width, height }: Size): string => `${width} × ${height}`;

/** A file's name without its extension. */
export const stemOf = (name: string): string => name.replace(/(?<=.)\.\w{1,5}$/, '');

/** A number as people type it: "1,024", "12,5", "50 %", "−90°" or "4k". */
export function numberIn(typed: string): number | undefined {
  const plain = typed
    .replace('−', '-')
    .replace(/\s|,(?=\d{3}\b)/g, '')
    .replace(',', '.');
  const number = Number.parseFloat(plain) * (/\dk$/i.test(plain) ? 1024 : 1);
  return Number.isFinite(number) ? number : undefined;
}
