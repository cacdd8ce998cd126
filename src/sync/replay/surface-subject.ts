// What the subjects of a shared surface and of a shared node have in common: one surface, locked, with a journal.

import { stateOf } from '../../api/editable.ts';
import type { Editable } from '../../api/patcher.ts';
import { BLENDS } from '../../common/blends.ts';
import { openJournal } from '../../history/history.ts';
import type { Journal } from '../../history/journal.ts';
import { refuseFloatSurface, type Sharing } from '../options.ts';
import { noteShared, refuseSharedBefore } from './shared-before.ts';
import type { Subject } from './subject.ts';
import { surfaceTimeline } from './timeline.ts';

const SHARED =
  'is shared, and peers would not see a direct write. Edit it through its SharedSurface or its node.';

export function lockSurface(
  surface: Editable,
  sharing: Sharing,
): Omit<Subject, 'state' | 'sourceBytes' | 'run'> & { journal: Journal } {
  const state = stateOf(surface);
  refuseFloatSurface(state);
  refuseSharedBefore(state, sharing);
  const journal = openJournal(surface, sharing.budgets);
  const timeline = surfaceTimeline(journal);
  state.lock = SHARED;
  return {
    patcher: surface.patcher,
    anchor: state,
    size: state,
    journal,
    timeline,
    unlocked(work) {
      const { lock, blends } = state;
      Object.assign(state, { lock: '', blends: BLENDS });
      try {
        return work();
      } finally {
        Object.assign(state, { lock, blends });
      }
    },
    release() {
      state.lock = '';
      noteShared(state, sharing, timeline.copiesOf(state).flat());
    },
  };
}
