import type { JSX } from 'preact';
import { MAP_LABELS } from '../../document/maps.ts';
import { work } from '../../document/work.ts';
import { canSaveInPlace, exportInPlace, exportWork } from '../../export/export.ts';
import {
  type ExportType,
  exportBits,
  exportName,
  exportType,
  inPlace,
  qualities,
  TYPES,
} from '../../export/settings.ts';
import { Select, TextField } from '../controls/fields.tsx';
import { Slider } from '../controls/slider.tsx';
import { closing, Modal } from './modal.tsx';

const BIT_DEPTHS = [
  [8, '8-bit'],
  [16, '16-bit'],
] as const;

function download(): void {
  inPlace.value = undefined;
  exportWork();
}

export function ExportDialog(): JSX.Element | null {
  if (!work.value) return null;
  const { model, material, map } = work.value;
  const type = exportType.value;
  const types = Object.entries(TYPES)
    .filter(([it]) => model || it !== 'glb')
    .map(([it, { label }]) => [it as ExportType, label] as const);
  const ofMap = `${MAP_LABELS[map.value].toLowerCase()} map of ${material.value.name}, which the flat view shows`;
  const holds = {
    model: 'The model as it was opened, with the maps that you have painted.',
    map: model ? `The ${ofMap}.` : 'The picture that all the layers show.',
    layers: model ? `The layers of the ${ofMap}.` : 'All the layers.',
  }[TYPES[type].holds];
  const actions = (
    <>
      {canSaveInPlace && (
        <button
          type="button"
          title="Later exports overwrite that file"
          onClick={closing(exportInPlace)}
        >
          Save in place…
        </button>
      )}
      <button type="submit" class="primary">
        Download
      </button>
    </>
  );
  return (
    <Modal title="Export as" actions={actions} onSubmit={closing(download)}>
      <TextField label="Name" value={exportName} />
      <Select label="Format" value={exportType} options={types} />
      {type === 'png' && <Select label="Depth" value={exportBits} options={BIT_DEPTHS} />}
      {(type === 'jpeg' || type === 'webp') && (
        <Slider label="Quality" value={qualities[type]} min={0.01} max={1} unit="%" />
      )}
      <p role="status">{holds}</p>
    </Modal>
  );
}
