// That a decal is right on the model. These paint with the twin, which conformance ties to the kernel.

import { createImage, UvMesh } from 'texpatch/reference';
import { describe, expect, test } from 'vitest';
import { assertTexels, image, noise, solid } from '../support/images.ts';
import { ball, FRONT, island, join, sheet, wall } from '../support/meshes.ts';
import {
  cross,
  distanceTo,
  dot,
  hitsOf,
  minus,
  texelsOn,
  trianglesOf,
  unit,
  weighted,
  weightsAt,
} from './geometry.ts';

const SIDE = 96;
const WHITE = solid(1, 1, [255, 255, 255, 255]);
const drawn = (side, texelAt) =>
  image(
    side,
    Array.from({ length: side * side }, (_, i) => texelAt(i % side, Math.floor(i / side))),
  );
/** Red is 256 times the way across it, and green the way down. */
const RAMP = drawn(64, (x, y) => [4 * x + 2, 4 * y + 2, 0, 255]);
const LEFT = island(0.25, 0.5, 0.35, 0.8);
const RIGHT = island(0.75, 0.5, 0.35, 0.8);

function paint(data, source, options) {
  const skin = createImage({ width: SIDE, height: SIDE });
  new UvMesh(data).project(skin, source, { ...FRONT, size: 3, ...options });
  return skin;
}

const at = ({ data }, { x, y }) => [...data.subarray(4 * (y * SIDE + x), 4 * (y * SIDE + x + 1))];
const isPainted = (skin, texel) => at(skin, texel)[3] > 0;
const ALL = Array.from({ length: SIDE * SIDE }, (_, i) => ({
  x: i % SIDE,
  y: Math.floor(i / SIDE),
}));

/** Fails with the first few texels that are wrong, or if there are hardly any to judge. */
function expectAll(texels, isRight) {
  expect(texels.length).toBeGreaterThan(50);
  expect(
    texels
      .filter((it) => !isRight(it))
      .map(({ x, y }) => [x, y])
      .slice(0, 5),
  ).toEqual([]);
}

const showsRamp = ([red, green, , alpha], u, v, tolerance = 2) =>
  alpha === 255 && Math.abs(red - 256 * u) <= tolerance && Math.abs(green - 256 * v) <= tolerance;

const transformed = (data, matrix) => ({
  ...data,
  positions: data.positions.map((_, i) =>
    dot(
      [...data.positions.slice(i - (i % 3), i - (i % 3) + 3), 1],
      [0, 4, 8, 12].map((it) => matrix[it + (i % 3)]),
    ),
  ),
});

describe('the projector sees the image', () => {
  const [cos, sin] = [Math.cos(0.5), Math.sin(0.5)];
  // `right` and `top` are where the image's right and top must point.
  test.each([
    ['from the front', { normal: [0, 0, 1] }, [1, 0, 0], [0, 1, 0]],
    ['from behind', { normal: { x: 0, y: 0, z: -5 } }, [-1, 0, 0], [0, 1, 0]],
    ['from the side', { normal: [1, 0, 0] }, [0, 0, -1], [0, 1, 0]],
    ['from above', { normal: [0, 1, 0] }, [1, 0, 0], [0, 0, -1]],
    ['from below', { normal: [0, -1, 0] }, [-1, 0, 0], [0, 0, -1]],
    ['with its top to `up`', { up: [3, 0, 1] }, [0, -1, 0], [1, 0, 0]],
    ['turned clockwise', { rotation: 0.5 }, [cos, -sin, 0], [sin, cos, 0]],
    ['mirrored across', { size: [-1.2, 0.9] }, [-1, 0, 0], [0, 1, 0], [0, 0, 1]],
    ['mirrored down', { size: [1.2, -0.9] }, [1, 0, 0], [0, -1, 0], [0, 0, 1]],
  ])('%s, at its size and across seams', (_, options, right, top, towards = cross(right, top)) => {
    const position = towards.map((it) => 0.8 * it);
    const skin = paint(ball(), RAMP, { position, size: [1.2, 0.9], ...options });
    const texels = texelsOn(ball(), SIDE).map((it) => {
      const offset = minus(it.point, position);
      const box = [dot(offset, right) / 1.2, -dot(offset, top) / 0.9, dot(offset, towards) / 1.2];
      return { ...it, u: box[0] + 0.5, v: box[1] + 0.5, out: Math.max(...box.map(Math.abs)) };
    });
    expectAll(
      texels.filter(({ out }) => out < 0.44),
      (it) => showsRamp(at(skin, it), it.u, it.v),
    );
    expectAll(
      texels.filter(({ out }) => Math.abs(out - 0.5) > 0.001),
      (it) => isPainted(skin, it) === it.out < 0.5,
    );
  });

  test.each([
    ['turns and moves', [0.8, 0.6, 0, 0, -0.6, 0.8, 0, 0, 0, 0, 1, 0, 0.2, -0.1, 0.3, 1]],
    ['stretches and shears', [1.6, 0, 0.3, 0, 0.2, 0.7, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1]],
    ['mirrors', [-1.3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.8, 0, 0, 0, 0, 1]],
  ])('in world space, under a transform that %s', (_, transform) => {
    const skin = paint(ball(), RAMP, { size: 4, transform });
    const mirror = Math.sign(transform[0]);
    expectAll(
      texelsOn(transformed(ball(), transform), SIDE).filter(
        ({ normal }) => Math.abs(normal[2]) > 0.2,
      ),
      ({ point: [x, y], normal, ...it }) =>
        normal[2] * mirror > 0
          ? showsRamp(at(skin, it), 0.5 + x / 4, 0.5 - y / 4)
          : !isPainted(skin, it),
    );
  });

  test('where UVs repeat', () => {
    const data = sheet(wall(), island(-3, 5.1, 0.7, 0.7, 0.4));
    const skin = paint(data, RAMP, { size: 2.5 });
    expectAll(texelsOn(data, SIDE), ({ point: [x, y], ...it }) =>
      showsRamp(at(skin, it), 0.5 + x / 2.5, 0.5 - y / 2.5),
    );
  });

  test('texel for texel, where the densities match', () => {
    const source = noise(SIDE, SIDE);
    assertTexels(paint(sheet(wall(), island(), 4), source, { size: 2 }).data, source);
  });

  test('on a pose that it was given later', () => {
    const [before, after] = [wall(5, 1, 7, -1), wall()].map((it) => sheet(it, LEFT));
    const [mesh, skin] = [new UvMesh(before), createImage({ width: SIDE, height: SIDE })];
    mesh.update({ positions: after.positions });
    mesh.project(skin, RAMP, { ...FRONT, size: 3 });
    assertTexels(skin.data, paint(after, RAMP));
  });
});

describe('which texels are painted', () => {
  const FAINT = solid(1, 1, [255, 255, 255, 100]);

  test.each([
    [
      'edges through texel centres',
      sheet(wall(), island(0.5 + 0.5 / SIDE, 0.5 + 0.5 / SIDE, 0.5), 8),
    ],
    ['slanted edges', sheet(wall(), island(0.5, 0.5, -0.6, 0.5, 0.3), 17)],
    ['UVs that repeat', sheet(wall(), island(0, 0, 2.3, 1.9, 0.2), 2)],
    [
      'islands that overlap',
      join(
        sheet(wall(-1, 1, 0, -1), LEFT, 3),
        sheet(wall(0, 1, 1, -1), island(0.3, 0.5, -0.3, 0.8), 2),
      ),
    ],
  ])('each is blended once, and none is missed, with %s', (_, data) => {
    const skin = paint(data, FAINT, { blend: 'over' });
    expect(new Set(ALL.map((it) => at(skin, it)[3]).filter(Boolean))).toEqual(new Set([100]));
    const mask = new UvMesh(data).islandMask({ width: SIDE, height: SIDE, padding: 4 });
    expectAll(ALL, (it) => isPainted(skin, it) === mask.data[it.y * SIDE + it.x] > 0);
    expectAll(texelsOn(data, SIDE), (it) => isPainted(skin, it));
  });

  test('where islands overlap, the first triangle that is painted wins', () => {
    const [left, right, away] = [wall(-1, 1, 0, -1), wall(0, 1, 1, -1), wall(7, 1, 8, -1)].map(
      (it) => sheet(it, LEFT),
    );
    assertTexels(paint(join(away, left, right), RAMP).data, paint(left, RAMP));
    assertTexels(paint(join(right, left), RAMP).data, paint(right, RAMP));
    expect(paint(left, RAMP).data).not.toEqual(paint(right, RAMP).data);
  });

  test.each([
    ['a plate hides what is behind it', wall(-0.4, 0.3, 0.5, -0.6, 0.5), {}, true],
    ['so does its back', wall(0.5, 0.3, -0.4, -0.6, 0.5), {}, true],
    ['so does one a 500th of the box away', wall(-0.4, 0.3, 0.5, -0.6, 0.006), {}, true],
    ['one a 2,000th away does not', wall(-0.4, 0.3, 0.5, -0.6, 0.0015), {}, false],
    ['nor one in front of the box', wall(-0.4, 0.3, 0.5, -0.6, 0.5), { depth: 0.9 }, false],
    ['nor any without `occlude`', wall(-0.4, 0.3, 0.5, -0.6, 0.5), { occlude: false }, false],
  ])('%s', (_, plate, options, hides) => {
    const back = sheet(wall(), LEFT, 2);
    const skin = paint(join(back, sheet(plate, RIGHT, 3)), WHITE, options);
    expectAll(
      texelsOn(back, SIDE),
      ({ point: [x, y], ...it }) =>
        isPainted(skin, it) !== (hides && x > -0.4 && x < 0.5 && y > -0.6 && y < 0.3),
    );
  });

  test('back faces get none, even without `occlude`', () => {
    const skin = paint(ball(), WHITE, { occlude: false });
    expectAll(
      texelsOn(ball(), SIDE).filter(({ normal }) => Math.abs(normal[2]) > 0.05),
      (it) => isPainted(skin, it) === it.normal[2] > 0,
    );
  });

  test.each([0.2, 3, 12])(
    'ridges and valleys with a slope of %d have no specks, nor has their padding',
    (slope) => {
      const data = sheet(
        (s, t) => [
          2 * s - 1,
          1 - 2 * t,
          (slope / 6) * ((Math.round(12 * s) + Math.round(12 * t)) % 2) - slope / 12,
        ],
        island(0.5, 0.5, 0.7, 0.7, 0.1),
        12,
      );
      const skin = paint(data, WHITE, { rotation: 0.3 });
      const mask = new UvMesh(data).islandMask({ width: SIDE, height: SIDE, padding: 4 });
      expectAll(ALL, (it) => isPainted(skin, it) === mask.data[it.y * SIDE + it.x] > 0);
    },
  );

  test('hills that are seen aslant cast the shadows that rays find', () => {
    const data = sheet(
      (s, t) => [2 * s - 1, 1 - 2 * t, 0.3 * Math.sin(11 * s) * Math.cos(5 * t)],
      island(0.5, 0.5, 0.6),
      10,
    );
    const [towards, triangles] = [unit([1, 0.3, 0.6]), trianglesOf(data)];
    const skin = paint(data, WHITE, { normal: towards, size: 3.2 });
    const texels = texelsOn(data, SIDE)
      .filter(({ normal }, i) => dot(normal, towards) > 0.05 && i % 2)
      .map((it) => ({
        ...it,
        hidden: hitsOf(triangles, it.point, towards).some(({ distance }) => distance > 1e-4),
      }));
    // The bias and the rounding move a shadow's outline by a small part of a texel.
    const wrong = texels.filter((it) => isPainted(skin, it) === it.hidden);
    expect(texels.filter(({ hidden }) => hidden).length).toBeGreaterThan(100);
    expect(wrong.length).toBeLessThan(texels.length / 200);
  });

  test.each([0, 4, 9])('a padding of %d continues the nearest triangle', (padding) => {
    const data = sheet(wall(), island(0.5, 0.5, -0.5, 0.4, 0.6));
    const skin = paint(data, RAMP, { size: 4, padding });
    const triangles = trianglesOf(data);
    const inTexels = triangles.map(({ uvs }) => uvs.map((uv) => uv.map((it) => it * SIDE)));
    expectAll(ALL, (it) => {
      const centre = [it.x + 0.5, it.y + 0.5];
      const distance = Math.min(...inTexels.map((corners) => distanceTo(corners, centre)));
      if (Math.abs(distance - padding) < 0.01) return true;
      const [x, y] = weighted(triangles[0].points, weightsAt(inTexels[0], centre));
      return distance > padding
        ? !isPainted(skin, it)
        : showsRamp(at(skin, it), 0.5 + x / 4, 0.5 - y / 4);
    });
  });

  test('padding stays off an island that is not painted, and off the half of the gutter that is nearer to it', () => {
    const data = join(
      sheet(wall(), island(30 / SIDE, 0.5, 20 / SIDE, 1)),
      sheet(wall(7, 1, 8, -1), island(54 / SIDE, 0.5, 20 / SIDE, 1)),
    );
    const skin = paint(data, WHITE, { padding: 8 });
    expectAll(ALL, (it) => isPainted(skin, it) === (it.x >= 12 && it.x < 42));
  });

  test('a layout paints its own triangles by its own UVs, and the others still hide them', () => {
    const parts = (uvAt) => [sheet(wall(0, 1, 1, -1, 0.5), RIGHT), sheet(wall(), uvAt)];
    const [mesh, skin] = [
      new UvMesh(join(...parts(RIGHT))),
      createImage({ width: SIDE, height: SIDE }),
    ];
    const layout = mesh.layout({ uvs: join(...parts(LEFT)).uvs, first: 2 });
    mesh.project(skin, WHITE, { ...FRONT, size: 3, layout });
    expectAll(
      texelsOn(join(...parts(LEFT)), SIDE),
      (it) => isPainted(skin, it) === it.point[0] < 0,
    );
  });
});

describe('fade', () => {
  const fade = [0.4, 1.2];
  const alphaAt = (cosine) =>
    255 * Math.min(Math.max((cosine - Math.cos(1.2)) / (Math.cos(0.4) - Math.cos(1.2)), 0), 1);

  test('follows the angle of each triangle', () => {
    const skin = paint({ ...ball(), normals: undefined }, WHITE, {
      fade,
      blend: 'over',
      size: [3, 2.2],
    });
    expectAll(
      texelsOn(ball(), SIDE),
      (it) => Math.abs(at(skin, it)[3] - alphaAt(it.normal[2])) < 1.5,
    );
  });

  test.each([1, 2, -0.6])(
    'is smooth with normals, on a ball that is stretched by %d',
    (stretch) => {
      const transform = [stretch, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
      const skin = paint(ball(), WHITE, { fade, blend: 'over', size: 5, transform });
      expectAll(
        texelsOn(ball(), SIDE).filter(({ normal }) => normal[2] > 0.1),
        ({ points, uvs, ...it }) => {
          const cosines = points.map(([x, y, z]) => unit([x / stretch, y, z])[2]);
          const weights = weightsAt(uvs, [(it.x + 0.5) / SIDE, (it.y + 0.5) / SIDE]);
          return Math.abs(at(skin, it)[3] - alphaAt(dot(cosines, weights))) < 1.5;
        },
      );
    },
  );
});

describe.each([
  ['gl', -1],
  ['dx', 1],
])('a %s normal', (normalFormat, greenDown) => {
  const source = solid(1, 1, [191, 89, 231, 255]);
  const decode = (texel) => texel.slice(0, 3).map((it) => it / 127.5 - 1);
  const [red, green, blue] = decode([...source.data]);

  /** Turns a vector as the shortest turn takes +Z to `normal`, by Rodrigues' formula. */
  function tilt(vector, normal) {
    const axis = cross([0, 0, 1], normal);
    return weighted(
      [vector, cross(axis, vector), axis],
      [normal[2], 1, dot(axis, vector) / (1 + normal[2])],
    );
  }

  /** What a renderer makes of a texel: its vector, in the frame of the triangle's UVs. */
  function inWorld(texel, { points, uvs, normal }) {
    const [alongU, alongV] = [
      [1, 0],
      [0, 1],
    ].map((uv) =>
      minus(weighted(points, weightsAt(uvs, uv)), weighted(points, weightsAt(uvs, [0, 0]))),
    );
    const tangent = unit(alongU);
    const down = unit(weighted([alongV, tangent], [1, -dot(alongV, tangent)]));
    const [x, y, z] = decode(texel);
    return weighted([tangent, down, normal], [x, greenDown * y, z]);
  }

  // `right` and `down` are where the image's own axes point.
  test.each([
    ['upright', {}, [1, 0, 0], [0, -1, 0]],
    ['turned', { rotation: Math.PI / 2 }, [0, -1, 0], [-1, 0, 0]],
    ['mirrored', { size: [-3, 5] }, [-1, 0, 0], [0, -1, 0]],
  ])(
    'of a decal that is %s leans the same way on turned and mirrored islands',
    (_, options, right, down) => {
      const skin = paint(ball(), source, { normalFormat, ...options });
      const meant = weighted([right, down, [0, 0, 1]], [red, greenDown * green, blue]);
      expectAll(
        texelsOn(ball(), SIDE).filter(({ normal }) => normal[2] > 0.1),
        (it) => Math.hypot(...minus(inWorld(at(skin, it), it), tilt(meant, it.normal))) < 0.015,
      );
    },
  );
});

describe('filtering', () => {
  const shade = (light) => (light ? [255, 255, 255, 255] : [0, 0, 0, 255]);

  test('a fine checker is grey on a coarse island, and sharp on a dense one', () => {
    // The first island has a texel for each of the checker's, and the second a fifth as many each way.
    const [dense, coarse] = [
      sheet(wall(-1, 1, 0, -1), island(24 / SIDE, 0.5, 32 / SIDE, 64 / SIDE)),
      sheet(wall(0, 1, 1, -1), island(0.75, 0.5, 6.4 / SIDE, 12.8 / SIDE, 0.3)),
    ];
    const skin = paint(
      join(dense, coarse),
      drawn(64, (x, y) => shade((x + y) % 2)),
      { size: 2 },
    );
    expectAll(texelsOn(dense, SIDE), (it) => at(skin, it)[0] === 255 * ((it.x + it.y) % 2));
    expectAll(texelsOn(coarse, SIDE), (it) => Math.abs(at(skin, it)[0] - 128) <= 1);
  });

  test('an island that is coarse along one axis stays sharp along the other', () => {
    const data = sheet(wall(), island(0.5, 0.5, 9 / SIDE, 64 / SIDE));
    const [rows, columns] = [(_, y) => shade(y % 2), (x) => shade(x % 2)].map((it) =>
      paint(data, drawn(64, it), { size: 2 }),
    );
    expectAll(texelsOn(data, SIDE), (it) => at(rows, it)[0] === 255 * (it.y % 2));
    expectAll(texelsOn(data, SIDE), (it) => Math.abs(at(columns, it)[0] - 128) <= 1);
  });
});
