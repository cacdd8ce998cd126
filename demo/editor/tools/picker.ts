import { colourOf } from '../common/colour.ts';
import { texelUnder } from '../common/geometry.ts';
import type { MapName } from '../document/maps.ts';
import type { Work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import { colour, paint, tiled } from './settings.ts';
import type { Place, Tool } from './tool.ts';

/** Takes what all the layers show there, from every map. */
async function pick(work: Work, at: Place): Promise<void> {
  const [material, shown] = [work.material.value, work.surface];
  const take = async (map: MapName): Promise<void> => {
    const surface = material.output(map);
    const point = {
      x: (at.x * surface.width) / shown.width,
      y: (at.y * surface.height) / shown.height,
    };
    const rect = texelUnder(point, surface, tiled.value);
    if (
      !rect ||
      map === 'normal' ||
      material.shell?.uvsOf(map) !== material.shell?.uvsOf(work.map.value)
    )
      return;
    const picked = colourOf(await surface.read({ rect }), material.depthOf(map));
    if (map === 'color') colour.value = picked;
    else if (map === 'emissive') paint.emission.value = picked;
    else [paint[map].value] = picked;
  };
  await Promise.all([...material.maps.keys()].map(take));
}

export const pickerTool: Tool = (work) => ({
  end: (at) => at && attempt('The colour could not be picked', () => pick(work, at)),
});
