import type { LayerJournal } from '../../layers/journal.ts';
import type { TiledState } from '../../layers/tiled.ts';
import type { Timeline } from '../replay/timeline.ts';

/** The journal has no `hostBudget`, since a stack cannot be rebuilt from the copies that dropped steps leave. */
export const stackTimeline = (journal: LayerJournal): Timeline => ({
  keepsStart: false,
  pool: journal.pool,
  get closed() {
    return journal.closed;
  },
  get stepCount() {
    return journal.done.length - Number(journal.hasOpenStep);
  },
  endStep() {
    journal.openStep();
    journal.commit();
  },
  rewind(count) {
    for (
      let left = Math.min(count + Number(journal.hasOpenStep), journal.done.length);
      left > 0;
      left--
    )
      journal.takeBack(journal.done);
  },
  forget: (count) => journal.forget(count),
  copiesOf: (surface) => journal.copiesOf(surface as TiledState),
  revert: (surface, area) => journal.revert(surface as TiledState, area),
  close: () => journal.close(),
});
