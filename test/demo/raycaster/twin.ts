import * as reference from 'texpatch/reference';
import { Scene } from '../../../demo/raycaster/view/scene.ts';

function create(options) {
  const image = reference.createImage(options);
  return Object.assign(image, {
    apply: (source, style) => reference.apply(image, source, style),
    paintStrips: (strips) => reference.paintStrips(image, strips),
    save: (rect) => ({ ...reference.save(image, rect), destroy() {} }),
    restore: (saved) => reference.restore(image, saved),
    destroy() {},
  });
}

/** The page's level with the reference in the place of the GPU. */
export function twinScene(walls) {
  const scene = new Scene({ createSource: create, createSurface: create }, walls);
  return Object.assign(scene, {
    frame(pose, width = 640) {
      const screen = create({ width, height: (width * 9) / 16 });
      screen.paintStrips(scene.view(pose, screen));
      return screen;
    },
  });
}
