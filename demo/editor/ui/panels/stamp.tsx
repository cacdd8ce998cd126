import { Plus, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { convert, shrink } from '../../common/host-image.ts';
import { sizeText } from '../../common/text.ts';
import { IMAGE_TYPES } from '../../files/kinds.ts';
import { addStamps, removeStamp } from '../../session/stamps.ts';
import { chosenDecal, type Decal, decals } from '../../tools/decals.ts';
import { STAMP_SCALES, stamp } from '../../tools/settings.ts';
import { FilePicker, IconButton, pickFiles } from '../controls/buttons.tsx';
import { Check, Select } from '../controls/fields.tsx';
import { Picture } from '../controls/picture.tsx';
import { Slider } from '../controls/slider.tsx';
import { BLEND_HINTS, STAMP_BLENDS } from './blends.ts';

const STAMP_PICKER = 'stamp-file';
/** The browser scales this down further, which smooths it. */
const THUMBNAIL_SIDE = 128;

function Thumbnail({ decal }: { decal: Decal }): JSX.Element {
  const image = useMemo(() => convert(shrink(decal.picture, THUMBNAIL_SIDE), '8-bit'), [decal]);
  return <Picture image={image} />;
}

function StampList(): JSX.Element {
  const chosen = chosenDecal.value;
  return (
    <fieldset class="shelf" aria-label="Stamps">
      {decals.value.map((decal) => (
        <label key={decal} title={`${decal.name}, ${sizeText(decal.picture)}`}>
          <input
            type="radio"
            name="stamp"
            class="visually-hidden"
            aria-label={decal.name}
            checked={decal === chosen}
            onChange={() => {
              chosenDecal.value = decal;
            }}
          />
          <Thumbnail decal={decal} />
        </label>
      ))}
      <IconButton label="Add a stamp" icon={Plus} onClick={() => pickFiles(STAMP_PICKER)} />
      <FilePicker id={STAMP_PICKER} accept={IMAGE_TYPES} multiple onFiles={addStamps} />
      {chosen?.own && (
        <IconButton label="Remove this stamp" icon={X} onClick={() => removeStamp(chosen)} />
      )}
    </fieldset>
  );
}

export function StampOptions(): JSX.Element {
  const blend = stamp.blend.value;
  const tested = blend === 'threshold' || blend === 'cutout';
  return (
    <>
      <StampList />
      <Select label="Blend" value={stamp.blend} options={STAMP_BLENDS} />
      {BLEND_HINTS[blend] && <p class="hint">{BLEND_HINTS[blend]}</p>}
      {tested && <Slider label="Threshold" value={stamp.threshold} min={0} max={255} />}
      <Slider label="Opacity" value={stamp.opacity} min={0.01} max={1} unit="%" />
      <Slider label="Scale" value={stamp.scale} {...STAMP_SCALES} unit="%" geometric />
      <Slider label="Rotation" value={stamp.rotation} min={-180} max={180} unit="°" />
      <div class="pair">
        <Check label="Mirror" value={stamp.mirrored} />
        <Check label="Smooth" value={stamp.smooth} />
        <Check label="Handles" value={stamp.handles} />
        <Check label="Tint" value={stamp.tinted} />
        <Check label="Clean mode" value={stamp.clean} />
      </div>
      {stamp.clean.value && (
        <p class="hint">Each stamp first reverts the layer, so only the last one shows.</p>
      )}
    </>
  );
}
