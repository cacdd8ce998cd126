// The settings of the current tool.

import type { JSX } from 'preact';
import { work } from '../../document/work.ts';
import { command } from '../../session/steps.ts';
import { fill } from '../../tools/fill.ts';
import { applyFilter, FILTERS, filterName, filterOpacity } from '../../tools/filters.ts';
import { select, selection } from '../../tools/selection.ts';
import {
  brushBlend,
  colour,
  fillOpacity,
  linearLight,
  retouch,
  selectShape,
  stamp,
  type ToolName,
  tips,
  toolName,
} from '../../tools/settings.ts';
import { showModel } from '../../view/settings.ts';
import { Check, ColourField, Section, Select } from '../controls/fields.tsx';
import { Slider } from '../controls/slider.tsx';
import { TOOLS } from '../tools.ts';
import { BRUSH_BLENDS } from './blends.ts';
import { SymmetryOptions, TipOptions } from './brush.tsx';
import { MaterialOptions } from './material.tsx';
import { StampOptions } from './stamp.tsx';

const RETOUCHES = [
  ['blur', 'Blur'],
  ['smudge', 'Smudge'],
  ['raise', 'Raise'],
  ['lower', 'Lower'],
  ['flatten', 'Flatten'],
] as const;

const SHAPES = [
  ['rectangle', 'Rectangle'],
  ['lasso', 'Lasso'],
  ['island', 'UV island'],
] as const;

const OPACITY = { label: 'Opacity', min: 0.01, max: 1, unit: '%' };

const OPTIONS: Partial<Record<ToolName, () => JSX.Element>> = {
  stamp: () => (
    <>
      <StampOptions />
      <SymmetryOptions />
    </>
  ),
  brush: () => (
    <>
      <Select label="Blend" value={brushBlend} options={BRUSH_BLENDS} />
      <Check label="Mix in linear light" value={linearLight} />
    </>
  ),
  retouch: () => (
    <>
      <Select label="Mode" value={retouch.mode} options={RETOUCHES} />
      {!['blur', 'smudge'].includes(retouch.mode.value) && (
        <Slider label="Height" value={retouch.height} min={0} max={1} unit="%" />
      )}
    </>
  ),
  fill: () => (
    <>
      <Select label="Blend" value={brushBlend} options={BRUSH_BLENDS} />
      <Slider {...OPACITY} value={fillOpacity} />
      <button type="button" onClick={() => command('The fill failed', fill)}>
        Fill {selection.value ? 'the selection' : 'the layer'}
      </button>
    </>
  ),
  filter: () => (
    <>
      <Select
        label="Kind"
        value={filterName}
        options={Object.entries(FILTERS).map(([name, { label }]) => [
          name as keyof typeof FILTERS,
          label,
        ])}
      />
      {FILTERS[filterName.value].settings.map((it) => (
        <Slider key={it} {...it} />
      ))}
      <Slider {...OPACITY} value={filterOpacity} />
      <button type="button" onClick={() => command('The filter failed', applyFilter)}>
        Filter {selection.value ? 'the selection' : 'the layer'}
      </button>
    </>
  ),
  select: () => (
    <>
      <Select label="Shape" value={selectShape} options={SHAPES} />
      <button type="button" disabled={!selection.value} onClick={() => select(undefined)}>
        Deselect
      </button>
    </>
  ),
};

export function ToolOptions(): JSX.Element {
  const name = toolName.value;
  const [Options, isModel] = [OPTIONS[name], Boolean(work.value?.model)];
  const tip = name === 'restore' && !showModel.value ? undefined : tips[name];
  const values = ['stamp', 'brush', 'fill', 'picker'].includes(name);
  const coloured = values && (name !== 'stamp' || stamp.tinted.value);
  return (
    <>
      {isModel && name !== 'select' && name !== 'pan' && (
        <MaterialOptions values={values} coloured={coloured} />
      )}
      <Section title={TOOLS[name].label}>
        <p class="hint">{TOOLS[name].hint}</p>
        {coloured && !isModel && <ColourField label="Colour" value={colour} />}
        {Options && <Options />}
        {tip && <TipOptions tip={tip} />}
      </Section>
    </>
  );
}
