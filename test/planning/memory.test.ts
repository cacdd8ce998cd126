import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RegionSnapshot } from '../../src/edit/region-snapshot.ts';
import { record } from '../../src/edit/stages.ts';
import { Journal } from '../../src/history/journal.ts';
import { bufferHandle } from '../../src/memory/handles.ts';
import { Resources } from '../../src/memory/resources.ts';
import { MAX_NAMED, RollbackLog } from '../../src/memory/rollback.ts';
import { Planner, patch } from './rig.ts';

const pending = () => ({ ...bufferHandle('scratch', 4), pending: true });

test('whatever happens, nothing is destroyed while the caller holds an encoder, and all is in the end', () => {
  const steps = ['release', 'discard', 'recycle', 'answer', 'shrink', 'encode', 'submitted'];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...steps), { size: 'medium' }), (program) => {
      let held = false;
      const live = new Set();
      const resources = new Resources(
        () => false,
        (handle) => {
          expect(held).toBe(false);
          live.delete(handle);
        },
      );
      for (const step of [...program, 'submitted', 'answer', 'shrink']) {
        if (step === 'encode') {
          held = true;
          resources.encoded();
        } else if (step === 'submitted') {
          held = false;
          resources.submitted();
        } else if (step === 'answer') {
          for (const handle of live) handle.pending = false;
          resources.collect();
        } else {
          const handle = pending();
          if (step !== 'shrink') live.add(handle);
          resources[step](handle);
        }
      }
      expect(live.size).toBe(0);
    }),
  );
});

test('later submits must name pending memory, until it is granted', () => {
  const log = new RollbackLog();
  const [a, b] = [pending(), pending()];
  const submit = (...used) => [log.encoded(used, () => true), log.submitted()][0];
  submit(a);
  expect(submit(b)).toEqual([a, b]);
  log.granted(a);
  expect(submit()).toEqual([b]);
});

test('a refusal takes back the submit that needed the memory and all since, and no earlier one', () => {
  const log = new RollbackLog();
  const [early, late] = [pending(), pending()];
  const state = { value: 0, list: [] };
  const freed = [];
  for (const [i, used] of [[early], [late], []].entries()) {
    log.set(state, 'value', i + 1);
    log.splice(state.list, 0, 0, i);
    log.retire(() => freed.push(i));
    log.repeat(() => i);
    log.encoded(used, () => true);
    log.submitted();
  }
  expect(log.cancel(late).map((again) => again())).toEqual([1, 2]);
  expect(state).toEqual({ value: 1, list: [0] });
  expect(freed).toEqual([]);
  log.granted(early);
  expect(freed).toEqual([0]);
});

test('no moment can be returned to once a submit ran without naming the memory', () => {
  const log = new RollbackLog();
  const memory = pending();
  log.encoded([memory], () => true);
  log.submitted();
  expect(log.canCancel(memory)).toBe(true);
  log.encoded([], () => false);
  expect(log.canCancel(memory)).toBe(false);
});

test.for([
  ['a few allocations, for any number of submits', MAX_NAMED, 1000, MAX_NAMED],
  ['any number of allocations, for a few submits', 1000, MAX_NAMED, 1000],
  ['only the newest of many, after that', 1000, MAX_NAMED + 1, MAX_NAMED],
])('a refusal can be taken back for %s', ([, count, submits, kept]) => {
  const log = new RollbackLog();
  const handles = Array.from({ length: count }, pending);
  for (let i = 0; i < submits; i++) {
    log.encoded(i ? [] : handles, () => true);
    log.submitted();
  }
  expect(handles.map((it) => log.canCancel(it))).toEqual(handles.map((_, i) => i >= count - kept));
});

test('undo steps and saved rectangles go back with the texels', () => {
  const planner = new Planner();
  const [wall, decal] = [planner.surface(256), planner.source(8)];
  const journal = new Journal(planner, [wall], Infinity, Infinity);
  const tiles = (steps) => steps.map(({ before }) => before[0].flatMap((run) => run.tiles));
  for (const x of [0, 64]) {
    record(patch(wall, decal, x, 0));
    journal.commit();
  }
  journal.swap(journal.done, journal.undone);
  const kept = new RegionSnapshot(wall, wall.levels[0].rect);
  planner.submit();

  const memory = pending();
  record(patch(wall, decal, 128, 0));
  const lost = new RegionSnapshot(wall, wall.levels[0].rect);
  planner.submit(memory);
  journal.rewind(1);
  expect([tiles(journal.done), tiles(journal.undone)]).toEqual([[], []]);
  planner.log.cancel(memory);
  expect([tiles(journal.done), tiles(journal.undone)]).toEqual([[[0]], [[1]]]);
  expect([kept.basis.failed, lost.basis.failed]).toEqual([false, true]);
});
