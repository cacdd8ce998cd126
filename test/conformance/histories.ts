// One History over several surfaces.

import { assert } from 'chai';
import { History } from 'texpatch';
import * as reference from 'texpatch/reference';
import { noise } from '../support/images.ts';
import { refuses } from '../support/rig.ts';

const RECT = { x: 60, y: 2, width: 9, height: 5 };

async function undoTogether({ rig, patcher }, budgets) {
  const twins = [
    rig.surface(noise(80, 9), { mips: { levels: 2 } }),
    rig.paged(noise(130, 5, 2, 'r8unorm')),
    rig.surface(noise(62, 70, 3, 'r32float')),
  ];
  const history = new History(
    twins.map(({ gpu }) => gpu),
    budgets,
  );
  const models = twins.map(({ cpu }) => new reference.History(cpu));
  const onAll = async (call, ...args) => {
    assert.isTrue(history[call](...args), call);
    for (const model of models) model[call](...args);
    patcher.submit();
    await history.settled();
    for (const twin of twins) await twin.check(0);
  };
  // The second step leaves a surface out, and the third has just one.
  for (const [value, written] of [twins, twins.slice(1), [twins[0]]].entries()) {
    for (const twin of written) twin.fill([value, 7, 8, 9], { ...RECT, x: 55 + value });
    await onAll('commit');
  }
  if (budgets.hostBudget !== 0) {
    for (const call of ['undo', 'undo', 'redo', 'undo', 'undo', 'redo', 'redo']) await onAll(call);
    assert.deepEqual([history.undoCount, history.redoCount], [2, 1]);
  }
  for (const { gpu } of twins) gpu.fill([1, 1, 1, 1]);
  assert.isTrue(history.discard());
  await onAll('revert', RECT);
  await onAll('revert');
}

export const histories = {
  'surfaces of other sizes and formats share their steps': (context) => undoTogether(context, {}),
  'they do so from the host': (context) => undoTogether(context, { budget: 0 }),
  'they revert when their steps are dropped': (context) =>
    undoTogether(context, { budget: 0, hostBudget: 0 }),

  'a history needs free surfaces of one patcher, and ends with any of them'({ rig }) {
    const [a, b, c] = [1, 2, 3].map(() => rig.surface(noise(4, 4)).gpu);
    const other = rig.another();
    refuses(() => new History([]), 'invalid-argument', /one or more/);
    refuses(() => new History([a, {}]), 'invalid-argument', /a surface/);
    refuses(() => new History([a, other.surface(noise(4, 4)).gpu]), 'wrong-owner', /one patcher/);
    other.patcher.destroy();
    const history = new History([a, b, a]);
    refuses(() => new History([c, b]), 'wrong-state');
    new History(c).destroy();
    a.fill([1, 2, 3, 4]);
    assert.strictEqual(history.undoCount, 1);
    b.destroy();
    refuses(() => history.undo(), 'destroyed');
    new History([a, c]).destroy();
  },
};
