// The twin of value_fixed.wgsl and value_float.wgsl: the arithmetic of brushes and mips. A wide
// value is 16-bit fixed point, or a float.

import type { Format } from '../common/formats.ts';
import { isFloat, type Texel } from './image.ts';

export interface Arithmetic {
  /** A full channel of a texel. */
  readonly full: number;
  /** A full channel of a wide value. */
  readonly one: number;
  quotient(n: number, d: number): number;
  root(value: number): number;
  /** Clamps a colour to what the format can store. */
  limit(value: number): number;
  /** The wide value of a number from 0 to 1. */
  fraction(value: number): number;
  /** The weight of a colour in linear light, which in fixed point gives up 8 bits. */
  lightWeight(weight: number): number;
  widen(texel: Texel, linearLight: boolean): Texel;
  narrow(values: Texel, linearLight: boolean): Texel;
}

const decode = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

const encode = (light: number): number =>
  light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;

/** To nearest, with halves up. */
const nearest = (n: number, d: number): number => Math.floor((2 * n + d) / (2 * d));

/** 16-bit fixed point, in which 65535 stands for 1. */
const FIXED: Arithmetic = {
  full: 255,
  one: 65535,
  quotient: nearest,
  root: (value) => Math.floor(Math.sqrt(value * 65535)),
  limit: (value) => Math.min(value, 65535),
  fraction: (value) => Math.round(value * 65535),
  lightWeight: (weight) => Math.ceil(weight / 256),
  widen: (texel, linearLight) =>
    texel.map((byte, i) =>
      linearLight && i < 3 ? Math.round(65535 * decode(byte / 255)) : byte * 257,
    ),
  narrow: (values, linearLight) =>
    values.map((value, i) =>
      linearLight && i < 3 ? Math.round(255 * encode(value / 65535)) : nearest(value, 257),
    ),
};

const FLOAT: Arithmetic = {
  full: 1,
  one: 1,
  quotient: (n, d) => n / d,
  root: (value) => Math.sqrt(Math.max(value, 0)),
  limit: (value) => value,
  fraction: Math.fround,
  lightWeight: (weight) => weight,
  widen: (texel, linearLight) =>
    texel.map((value, i) => (linearLight && i < 3 ? decode(value) : value)),
  narrow: (values, linearLight) =>
    values.map((value, i) => (linearLight && i < 3 ? encode(value) : value)),
};

export const arithmeticOf = (format: Format): Arithmetic => (isFloat(format) ? FLOAT : FIXED);
