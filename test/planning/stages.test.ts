import { expect, test } from 'vitest';
import { tilesOf } from '../../src/edit/draw.ts';
import { clearPreview, setPreview } from '../../src/edit/preview.ts';
import { destroySurface, invalidate, record } from '../../src/edit/stages.ts';
import { Journal } from '../../src/history/journal.ts';
import { pagedSurface } from '../../src/paged/residency.ts';
import { TileSet } from '../../src/plan/tiles.ts';
import { Planner, patch } from './rig.ts';

test('an edit knows the tiles that it writes', () => {
  const planner = new Planner();
  const [wall, decal] = [planner.surface(256), planner.source(8)];
  expect(tilesOf(patch(wall, decal, 60, 0)).list).toEqual([0, 1]);
  expect(tilesOf(patch(wall, decal, 252, 252, { wrap: true })).list.sort()).toEqual([0, 12, 15, 3]);
  expect(tilesOf(patch(wall, decal, 92, 92, { scale: 16 })).bounds.tiles()).toEqual({
    x: 1,
    y: 1,
    width: 3,
    height: 3,
  });
});

test('the stages run in order: undo capture, draw, preview, mips, mirrors', () => {
  const planner = new Planner();
  const [wall, decal] = [planner.surface(256, 2), planner.source(8)];
  new Journal(planner, [wall], Infinity, Infinity);
  const stale = new TileSet(wall);
  wall.mirrors.add({
    stale,
    update: () => planner.schedule.add({ kind: 'export', from: decal.region }),
  });
  setPreview(patch(wall, decal, 0, 0, { opacity: 0.5 }));
  record(patch(wall, decal, 4, 4));
  expect(planner.submit()).toEqual([
    'save-tiles',
    '1 on surface',
    '1 on atlas',
    '1 on surface',
    'mip',
    'export',
  ]);
  expect(stale.bounds.rect()).toEqual({ x: 0, y: 0, width: 12, height: 12 });
});

test('a preview is erased before the next edits, and neither undo nor listeners hear of it', () => {
  const planner = new Planner();
  const [wall, decal] = [planner.surface(256), planner.source(8)];
  const journal = new Journal(planner, [wall], Infinity, Infinity);
  const heard = [];
  wall.listeners.add((tiles) => heard.push(...tiles.list));
  setPreview(patch(wall, decal, 0, 0));
  planner.submit();
  expect(journal.done).toEqual([]);

  record(patch(wall, decal, 64, 0));
  clearPreview(wall);
  expect(planner.submit()).toEqual(['1 on surface', 'save-tiles', '1 on surface']);
  expect(heard).toEqual([1]);
});

test('a preview covers each texel once, however often it wraps', () => {
  const planner = new Planner();
  const wall = planner.surface(256);
  setPreview(patch(wall, planner.source(256), 0, 0, { wrap: true, scale: 64 }));
  planner.submit();
  expect(wall.covered.map(({ rect }) => rect)).toEqual([{ x: 0, y: 0, width: 256, height: 256 }]);
});

test('outside writes under a preview are one patch each', () => {
  const planner = new Planner();
  const wall = planner.surface(256);
  setPreview(patch(wall, planner.source(200), 0, 0));
  planner.submit();
  clearPreview(wall);
  for (let i = 0; i < 3000; i++) invalidate(wall, { x: i % 190, y: i % 177, width: 2, height: 2 });
  expect(planner.submit()).toEqual(['3000 on atlas', '1 on surface']);
});

test('one step of a journal spans its surfaces', () => {
  const planner = new Planner();
  const [a, b, decal] = [planner.surface(256), planner.surface(128), planner.source(8)];
  const journal = new Journal(planner, [a, b], Infinity, Infinity);
  record(patch(a, decal, 60, 0));
  record(patch(b, decal, 0, 0));
  journal.commit();
  planner.submit();
  expect(journal.swap(journal.done, journal.undone)).toBe(true);
  expect(planner.submit()).toEqual(['save-tiles', 'save-tiles', '2 on surface', '1 on surface']);
  expect([journal.done.length, journal.undone.length]).toEqual([0, 1]);
});

test('an edit past the page budget is refused before any stage has acted', () => {
  const planner = new Planner();
  const decal = planner.source(8);
  const paging = {
    width: 256,
    height: 256,
    format: decal.format,
    label: 'map',
    levels: 1,
    pageSize: 64,
  };
  const map = pagedSurface(planner, { ...paging, budget: 64 * 64 * 4 });
  const journal = new Journal(planner, [map], Infinity, Infinity);
  expect(() => record(patch(map, map, 60, 0, { from: { width: 8, height: 8 } }))).toThrow(/budget/);
  expect([planner.isRecording, map.levels[0].pages.size, journal.done.length]).toEqual([
    false,
    0,
    0,
  ]);
});

test('a destroyed surface keeps its memory until its edits are submitted', () => {
  const planner = new Planner();
  const wall = planner.surface(64);
  record(patch(wall, planner.source(8), 0, 0));
  destroySurface(wall);
  expect(planner.destroyed).toEqual([]);
  expect(planner.submit()).toEqual(['1 on surface']);
  expect(planner.destroyed.map(({ label }) => label)).toEqual(['surface']);
});
