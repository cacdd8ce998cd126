import { signal, useSignal } from '@preact/signals';
import { CornerLeftDown, Eye, EyeOff, Folder, PaintBucket } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Layer, LayerSurface } from 'texpatch/layers';
import { colourOf, type Depth, toHex } from '../../common/colour.ts';
import type { HostImage } from '../../common/host-image.ts';
import type { Material } from '../../document/material.ts';
import type { Work } from '../../document/work.ts';
import { editLayers, moveLayer, type Side, stepLayer } from '../../session/layers.ts';
import * as pen from '../../tools/pen.ts';
import { followThumbnail } from '../../view/thumbnail.ts';
import { IconButton } from '../controls/buttons.tsx';
import { Picture } from '../controls/picture.tsx';

const dragged = signal<Layer | undefined>(undefined);

interface RowProps {
  readonly work: Work;
  readonly material: Material;
  readonly layer: Layer;
  readonly depth: number;
}

function Thumbnail({
  work,
  surface,
  depth,
}: {
  work: Work;
  surface: LayerSurface;
  depth: Depth;
}): JSX.Element {
  const image = useSignal<HostImage | undefined>(undefined);
  useLayoutEffect(() => {
    const show = (picture: HostImage): void => {
      image.value = picture;
    };
    return work.isDestroyed ? undefined : followThumbnail(surface, depth, show);
  }, [surface]);
  return <Picture image={image.value} />;
}

function Content({ work, material, layer }: RowProps): JSX.Element {
  const map = work.map.value;
  if (layer.kind === 'paint')
    return <Thumbnail work={work} surface={layer.surfaces[map]} depth={material.depthOf(map)} />;
  if (layer.kind === 'group') return <Folder size={16} aria-hidden="true" />;
  const colour = layer.colors[map];
  const fill = colour ? toHex(colourOf(colour, material.depthOf(map))) : 'none';
  return <PaintBucket size={16} fill={fill} aria-hidden="true" />;
}

function Rename({ layer, onDone }: { layer: Layer; onDone(): void }): JSX.Element {
  const ref = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => ref.current?.select(), []);
  const finish = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const name = currentTarget.value.trim();
    if (name && name !== layer.name) editLayers(() => Object.assign(layer, { name }));
    onDone();
  };
  const type = ({
    key,
    currentTarget,
  }: KeyboardEvent & { currentTarget: HTMLInputElement }): void => {
    if (key === 'Escape') currentTarget.value = layer.name;
    if (key === 'Escape' || key === 'Enter')
      currentTarget.closest('li')?.querySelector('button')?.focus();
  };
  return (
    <input
      ref={ref}
      type="text"
      aria-label="Layer name"
      defaultValue={layer.name}
      onBlur={finish}
      onKeyUp={type}
    />
  );
}

/** A group takes what is dropped on its lower half. */
function sideOf({ clientY, currentTarget }: DragEvent, layer: Layer): Side {
  const { top, height } = (currentTarget as Element).getBoundingClientRect();
  if (clientY < top + height / 2) return 'above';
  return layer.kind === 'group' ? 'inside' : 'below';
}

export function LayerRow(props: RowProps): JSX.Element {
  const { work, material, layer, depth } = props;
  const [renaming, dropSide] = [useSignal(false), useSignal<Side | undefined>(undefined)];
  // The layer is the same object whatever changes in it.
  material.structure.value;
  const { name, visible, mask, clipped } = layer;
  const current = material.layer.value === layer;
  const onMask = current && mask !== undefined && (material.onMask.value || layer.kind !== 'paint');
  const choose = (masked: boolean) => (): void => {
    pen.settle();
    material.choose(layer, masked);
  };
  const type = async (event: KeyboardEvent): Promise<void> => {
    const [button, up] = [event.currentTarget as HTMLElement, event.key === 'ArrowUp'];
    if (event.key === 'F2') renaming.value = true;
    if (!event.altKey || !(up || event.key === 'ArrowDown')) return;
    event.preventDefault();
    await stepLayer(material, layer, up);
    button.focus();
  };
  const over = (event: DragEvent): void => {
    if (!dragged.value) return;
    event.preventDefault();
    dropSide.value = sideOf(event, layer);
  };
  const drop = (event: DragEvent): void => {
    if (dragged.value) moveLayer(dragged.value, sideOf(event, layer), layer);
    dropSide.value = undefined;
  };

  return (
    <li
      aria-current={current}
      data-drop={dropSide.value}
      style={{ '--depth': depth }}
      draggable={!renaming.value}
      onDragStart={() => {
        dragged.value = layer;
      }}
      onDragEnd={() => {
        dragged.value = undefined;
      }}
      onDragOver={over}
      onDragLeave={() => {
        dropSide.value = undefined;
      }}
      onDrop={drop}
    >
      {clipped && <CornerLeftDown size={14} aria-label="Clipped" />}
      <button
        type="button"
        class="thumbnail"
        aria-label={name}
        aria-pressed={current && !onMask}
        onClick={choose(false)}
        onKeyDown={type}
      >
        <Content {...props} />
      </button>
      {mask && (
        <button
          type="button"
          class="thumbnail"
          title="Paint the mask"
          aria-label={`Mask of ${name}`}
          aria-pressed={onMask}
          onClick={choose(true)}
        >
          <Thumbnail work={work} surface={mask} depth="8-bit" />
        </button>
      )}
      {renaming.value ? (
        <Rename
          layer={layer}
          onDone={() => {
            renaming.value = false;
          }}
        />
      ) : (
        <button
          type="button"
          class="name"
          tabIndex={-1}
          aria-hidden="true"
          title="Double-click to rename, and drag to move"
          onClick={choose(false)}
          onDblClick={() => {
            renaming.value = true;
          }}
        >
          {name}
        </button>
      )}
      <IconButton
        label={`${visible ? 'Hide' : 'Show'} ${name}`}
        icon={visible ? Eye : EyeOff}
        onClick={() => editLayers(() => void Object.assign(layer, { visible: !visible }))}
      />
    </li>
  );
}
