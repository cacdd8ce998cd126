import type { ApplyOptions, Source } from 'texpatch';
import type { Point } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import { chosenDecal, sourceOf } from './decals.ts';
import { stamp, tiled, unlocked } from './settings.ts';
import { mayWrite, type Tool } from './tool.ts';

/** The patch that is centred on the texel under a point. At scale 1 it lies on whole texels. */
function patchAt(work: Work, at: Point): [Source, ApplyOptions] | undefined {
  if (!chosenDecal.value || !unlocked.value) return undefined;
  const source = sourceOf(work, chosenDecal.value);
  const scale = stamp.scale.value;
  const whole = scale === 1 && stamp.rotation.value % 90 === 0;
  const options: ApplyOptions = {
    x: Math.floor(at.x) - Math.floor((source.width * scale) / 2),
    y: Math.floor(at.y) - Math.floor((source.height * scale) / 2),
    blend: stamp.blend.value,
    threshold: stamp.threshold.value,
    opacity: stamp.opacity.value,
    scale: [stamp.mirrored.value ? -scale : scale, scale],
    rotation: (stamp.rotation.value * Math.PI) / 180,
    filter: stamp.smooth.value && !whole ? 'linear' : 'nearest',
    channels: unlocked.value,
    wrap: tiled.value,
  };
  return [source, options];
}

export function previewStamp(work: Work, at: Point | undefined): void {
  const patch = at && patchAt(work, at);
  if (patch) work.preview(...patch);
  else work.clearPreview();
}

/** It lands at the release, so that a finger or a pen can slide the preview into place first. */
export const stampTool: Tool = (work) => ({
  end(at) {
    const patch = mayWrite('rgba') && patchAt(work, at);
    if (!patch) return;
    work.step((editTarget) => {
      if (stamp.clean.value) editTarget.revert();
      editTarget.apply(...patch);
    });
  },
});
