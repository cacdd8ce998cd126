import { expect, test } from 'vitest';
import { inlineLets } from '../../scripts/inline-wgsl.ts';
import { minifierFor } from '../../scripts/minify-wgsl.ts';

test.each([
  ['let a = x + y; return a * z;', 'return (x + y) * z;'],
  ['let a = x + y; return f(a, z);', 'return f(x + y, z);'],
  ['let a = f(x + y); return z - a.r;', 'return z - f(x + y).r;'],
  ['let a = -x; let b = z - a; return b;', 'return z - (-x);'],
])('%s is inlined', (code, inlined) => {
  expect(inlineLets(code)).toBe(inlined);
});

test.each([
  ['it is used twice', 'let a = f(x); return a * a;'],
  ['a statement comes between', 'let a = x; x = 0u; return a;'],
  ['it has an effect', 'let a = atomicAdd(&n, 1u); list[a] = 0u;'],
  ['its use may be skipped', 'let a = f(x); return y && a;'],
  ['its use is repeated', 'let a = x; while (x < a + 4u) { x++; }'],
  ['its use is inside a block', 'let a = x; loop { x += a; }'],
])('a let stays if %s', (_, code) => {
  expect(inlineLets(code)).toBe(code);
});

const minify = (body) => {
  const source = `@compute @workgroup_size(1)\nfn main() {\n  ${body}\n}\n`;
  return minifierFor([source])(source).match(/\{(.*)\}/)[1];
};

test.each([
  ['x = y + 1u;', 'x=y+1;'],
  ['x = 1u << y;', 'x=1u<<y;'],
  ['x = y + 1.0 / 2;', 'x=y+1./2;'],
  ['x = vec3f(0.0, select(0.0, 0.5, y), 2.0);', 'x=vec3f(0,select(0.,.5,y),2);'],
  ['x = vec2(1u, 2u);', 'x=vec2(1u,2u);'],
  ['x = y - -z; // why', 'x=y- -z;'],
])('%s keeps its types and operators', (code, short) => {
  expect(minify(code)).toBe(short);
});
