// The sample model: a vase of two materials, with no maps.

import { Document, WebIO } from '@gltf-transform/core';
import { LatheGeometry, SplineCurve, Vector2 } from 'three/webgpu';
import { primitiveOf } from './primitive.ts';

const SEGMENTS = 96;

/** Each outline is a radius and a height for some points, from the bottom up and then down the inside. */
const PARTS = [
  {
    name: 'Glaze',
    outline: [
      0, 0, 0.26, 0, 0.33, 0.06, 0.56, 0.42, 0.62, 0.78, 0.48, 1.08, 0.26, 1.26, 0.22, 1.44,
    ],
    colour: [0.04, 0.22, 0.26, 1],
    roughness: 0.35,
    metalness: 0,
  },
  {
    name: 'Brass',
    outline: [0.22, 1.44, 0.26, 1.5, 0.34, 1.56, 0.33, 1.61, 0.25, 1.58, 0.18, 1.46, 0, 1.4],
    colour: [0.9, 0.62, 0.24, 1],
    roughness: 0.3,
    metalness: 1,
  },
] as const;

export function vase(): Promise<Uint8Array<ArrayBuffer>> {
  const document = new Document();
  document.createBuffer();
  const mesh = document.createMesh('Vase');
  for (const { name, outline, colour, roughness, metalness } of PARTS) {
    const corners = outline.flatMap((radius, i) =>
      i % 2 ? [] : new Vector2(radius, outline[i + 1]),
    );
    const points = new SplineCurve(corners).getSpacedPoints(SEGMENTS / 2);
    // The seam lies at the back.
    const geometry = new LatheGeometry(points, SEGMENTS, Math.PI);
    const { uv, normal } = geometry.attributes;
    uv.array.set(uv.array.map((value, i) => (i % 2 ? 1 - value : value)));
    const normals = normal.array.map((value, i, all) => {
      const first = i - (i % 3);
      return value / Math.hypot(all[first], all[first + 1], all[first + 2]);
    });
    normal.array.set(normals);
    const material = document
      .createMaterial(name)
      .setBaseColorFactor([...colour])
      .setRoughnessFactor(roughness)
      .setMetallicFactor(metalness);
    mesh.addPrimitive(primitiveOf(document, geometry).setMaterial(material));
  }
  const scene = document.createScene().addChild(document.createNode('Vase').setMesh(mesh));
  document.getRoot().setDefaultScene(scene);
  return new WebIO().writeBinary(document) as Promise<Uint8Array<ArrayBuffer>>;
}
