// All that it takes to shoot a model. The guide quotes the body of `makeShootable`.

import { History } from 'texpatch';
import { adoptModel } from 'texpatch/three';
import type { Object3D, Raycaster, WebGPURenderer } from 'three/webgpu';
import type { Art } from '../art/draw.ts';

/** `images` are a hole's colour, normal and roughness. `shoot` returns whether it left a mark. */
export async function makeShootable(renderer: WebGPURenderer, dummy: Object3D, images: Art[]) {
  const maps = ['color', 'normal', 'roughness'];
  const model = await adoptModel(renderer, dummy, { maps });
  await model.prepare();
  const [color, normal, roughness] = images.map((image) => model.patcher.createSource(image));
  const history = new History(model.surfaces);

  function shoot(raycaster: Raycaster): boolean {
    const [hit] = raycaster.intersectObject(dummy);
    model.project(hit, { color, normal, roughness }, { size: 0.2, rotation: Math.random() * 6.28 });
    return history.commit();
  }

  return { shoot, history, patcher: model.patcher };
}
