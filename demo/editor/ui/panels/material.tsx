import type { JSX } from 'preact';
import { MAP_LABELS, MAP_NAMES } from '../../document/maps.ts';
import { colour, paint, writes } from '../../tools/settings.ts';
import { ColourField, Section } from '../controls/fields.tsx';
import { Slider } from '../controls/slider.tsx';

const SHORT_LABELS = { ...MAP_LABELS, roughness: 'Rough', metalness: 'Metal', emissive: 'Emit' };
const PART = { min: 0, max: 1, unit: '%' };

/** Which of a model's maps the tool writes, and with `values` what it lays on each. */
export function MaterialOptions({
  values,
  coloured,
}: {
  values: boolean;
  coloured: boolean;
}): JSX.Element {
  return (
    <Section title="Material">
      <div class="maps">
        {MAP_NAMES.map((map) => (
          <button
            key={map}
            type="button"
            aria-label={`${SHORT_LABELS[map]}: write ${MAP_LABELS[map].toLowerCase()}`}
            title={`Write ${MAP_LABELS[map].toLowerCase()}`}
            aria-pressed={writes[map].value}
            onClick={() => {
              writes[map].value = !writes[map].value;
            }}
          >
            {SHORT_LABELS[map]}
          </button>
        ))}
      </div>
      {coloured && writes.color.value && <ColourField label="Colour" value={colour} />}
      {values && (
        <>
          {writes.roughness.value && <Slider label="Roughness" value={paint.roughness} {...PART} />}
          {writes.metalness.value && <Slider label="Metalness" value={paint.metalness} {...PART} />}
          {writes.normal.value && <Slider label="Relief" value={paint.relief} {...PART} />}
          {writes.emissive.value && <ColourField label="Emission" value={paint.emission} />}
        </>
      )}
    </Section>
  );
}
