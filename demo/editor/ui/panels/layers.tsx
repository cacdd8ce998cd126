import {
  ArrowDownToLine,
  CopyPlus,
  CornerLeftDown,
  FolderPlus,
  Lock,
  PaintBucket,
  Pipette,
  Plus,
  RectangleCircle,
  Trash2,
} from 'lucide-preact';
import type { JSX } from 'preact';
import type { Blend } from 'texpatch';
import type { Layer } from 'texpatch/layers';
import type { Material } from '../../document/material.ts';
import { idOf } from '../../document/outline.ts';
import type { Work } from '../../document/work.ts';
import {
  addFillLayer,
  addLayer,
  adjustLayers,
  editLayers,
  fillColours,
  groupLayer,
  mergeDown,
  setBlend,
  siblingsOf,
  toggleMask,
} from '../../session/layers.ts';
import * as pen from '../../tools/pen.ts';
import { bind } from '../controls/binding.ts';
import { IconButton } from '../controls/buttons.tsx';
import { Select } from '../controls/fields.tsx';
import { Slider } from '../controls/slider.tsx';
import { BRUSH_BLENDS, STAMP_BLENDS } from './blends.ts';
import { LayerRow } from './layer-row.tsx';

const PASS_THROUGH = ['through', 'Pass through'] as const;

const set = (layer: Layer, properties: object): Promise<void> =>
  editLayers(() => void Object.assign(layer, properties));

function Properties({ material, layer }: { material: Material; layer: Layer }): JSX.Element {
  material.structure.value;
  const through = layer.kind === 'group' && layer.passThrough;
  // At the bottom, `replace` looks like `over`.
  const blend =
    layer.blend === 'replace' && layer === material.stack.layers[0] ? 'over' : layer.blend;
  const blends = STAMP_BLENDS.filter((it) => it[0] === blend || BRUSH_BLENDS.includes(it));
  const choose = (chosen: Blend | 'through'): unknown =>
    chosen === 'through' ? set(layer, { passThrough: true }) : setBlend(layer, chosen);
  const opacity = bind(layer.opacity, (value) =>
    adjustLayers(() => Object.assign(layer, { opacity: value })),
  );
  return (
    <>
      <div class="row">
        <Select
          label="Layer blend"
          bare
          value={bind<Blend | 'through'>(through ? 'through' : blend, choose)}
          options={layer.kind === 'group' ? [PASS_THROUGH, ...blends] : blends}
        />
        <IconButton
          label="Clip to the layer below"
          icon={CornerLeftDown}
          pressed={layer.clipped}
          onClick={() => set(layer, { clipped: !layer.clipped })}
        />
        {layer.kind === 'paint' && (
          <IconButton
            label="Lock the layer's alpha"
            icon={Lock}
            pressed={layer.alphaLocked}
            onClick={() => set(layer, { alphaLocked: !layer.alphaLocked })}
          />
        )}
        {layer.kind === 'fill' && (
          <IconButton
            label="Take the brush's material"
            icon={Pipette}
            onClick={() => set(layer, { colors: fillColours(material) })}
          />
        )}
      </div>
      <Slider
        label="Opacity"
        name="Layer opacity"
        value={opacity}
        min={0}
        max={1}
        unit="%"
        onDone={() => editLayers(() => {})}
      />
    </>
  );
}

function Actions({ material }: { material: Material }): JSX.Element {
  material.structure.value;
  const layer = material.layer.value;
  const on = (action: (layer: Layer) => unknown) => ({
    disabled: !layer,
    onClick: () => layer && action(layer),
  });
  const isLowest = layer && layer.kind !== 'group' && siblingsOf(material, layer)[0] === layer;
  return (
    <div class="row spread">
      <IconButton label="Add a layer" icon={Plus} keys="Shift+L" onClick={addLayer} />
      <IconButton label="Add a fill layer" icon={PaintBucket} onClick={addFillLayer} />
      <IconButton label="Put in a group" icon={FolderPlus} {...on(groupLayer)} />
      <IconButton
        label={layer?.mask ? 'Remove the mask' : 'Add a mask'}
        icon={RectangleCircle}
        {...on(toggleMask)}
      />
      <IconButton
        label="Duplicate"
        icon={CopyPlus}
        {...on((it) => editLayers(({ stack }) => stack.duplicate(it)))}
      />
      <IconButton
        label={layer?.kind === 'group' ? 'Merge the group' : 'Merge down'}
        icon={ArrowDownToLine}
        {...on(mergeDown)}
        disabled={isLowest ?? true}
      />
      <IconButton
        label="Delete the layer"
        icon={Trash2}
        {...on((it) => editLayers(({ stack }) => stack.remove(it)))}
      />
    </div>
  );
}

/** Top first, each with the number of groups that it is in. */
const rowsOf = (layers: readonly Layer[], depth = 0): [Layer, number][] =>
  layers
    .toReversed()
    .flatMap((layer) => [[layer, depth], ...rowsOf(layer.layers ?? [], depth + 1)]);

export function Layers({ work }: { work: Work }): JSX.Element {
  const material = work.material.value;
  material.structure.value;
  const layer = material.layer.value;
  const chosen = bind(material, (next) => {
    pen.settle();
    work.material.value = next;
  });
  return (
    <section class="layers">
      <div class="row">
        <h2>Layers</h2>
        {work.materials.length > 1 && (
          <Select
            label="Material"
            bare
            value={chosen}
            options={work.materials.map((it) => [it, it.name])}
          />
        )}
      </div>
      {layer && <Properties material={material} layer={layer} />}
      <ul aria-label="Layers">
        {rowsOf(material.stack.layers).map(([it, depth]) => (
          <LayerRow key={idOf(it)} work={work} material={material} layer={it} depth={depth} />
        ))}
      </ul>
      <Actions material={material} />
    </section>
  );
}
