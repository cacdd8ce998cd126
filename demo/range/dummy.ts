// The practice dummy: its skeleton, and how it sways and reels.

import { Bone, Skeleton, SkinnedMesh, Sphere, Vector3 } from 'three/webgpu';
import { createMaterial } from './atlas.ts';
import { BONES, type BoneName, CHAINS, createGeometry } from './geometry.ts';
import { type Limb, PLACEMENTS } from './panels.ts';

type Bones = Record<BoneName, Bone>;

function createBones(): Bones {
  const bones = Object.fromEntries(BONES.map((name) => [name, new Bone()])) as Bones;
  for (const limb of Object.keys(CHAINS) as Limb[]) {
    const chain = Object.entries(CHAINS[limb]) as [BoneName, number][];
    for (let i = 1; i < chain.length; i++) {
      const [name, joint] = chain[i];
      bones[name].position.set(0, joint, 0).applyMatrix4(PLACEMENTS[limb]);
      bones[chain[i - 1][0]].attach(bones[name]);
    }
  }
  return bones;
}

export class Dummy {
  readonly mesh = new SkinnedMesh(createGeometry(), createMaterial());
  readonly #bones = createBones();
  #time = 0;
  #hitTime = -100;

  constructor() {
    this.mesh.add(this.#bones.base).updateMatrixWorld(true);
    this.mesh.bind(new Skeleton(BONES.map((name) => this.#bones[name])));
    // three.js would keep the bounds of the first pose, and a ray would miss what swings out of them.
    this.mesh.boundingSphere = new Sphere(new Vector3(0, 0.9, 0), 1.5);
    this.advance(0);
  }

  /** Rocks it back, as from a hit. */
  reel(): void {
    this.#hitTime = this.#time;
  }

  advance(seconds: number): void {
    this.#time += seconds;
    const since = this.#time - this.#hitTime;
    const recoil = -0.12 * Math.exp(-3 * since) * Math.sin(11 * since);
    const sway = (lag: number): number => Math.sin(1.5 * this.#time - lag);
    const { hips, chest, head, leftArm, leftHand, rightArm, rightHand } = this.#bones;
    hips.rotation.set(recoil, 0.3 * Math.sin(0.6 * this.#time), 0.08 * sway(0));
    chest.rotation.set(recoil, 0, 0.12 * sway(0.7));
    head.rotation.set(-recoil, 0, 0.14 * sway(1.4));
    leftArm.rotation.z = 0.3 * sway(1.6);
    leftHand.rotation.z = 0.6 + 0.4 * sway(2.4);
    rightArm.rotation.z = 0.2 + 0.3 * sway(1.6);
    rightHand.rotation.z = -0.3 + 0.4 * sway(2.4);
  }
}
